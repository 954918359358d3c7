package io.github.mcpgraft.servlet;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.servlet.InnerRequests;
import io.github.mcpgraft.internal.servlet.WebEntry;
import java.io.IOException;
import java.util.Optional;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;

/**
 * {@link McpServlet} as a filter. Listed first in {@code web.xml}, it answers at {@code mcp.path}
 * ({@code /mcp} unless set) before the application's login filters can redirect an MCP client.
 */
public abstract class McpFilter implements Filter {
  private final WebEntry entry = new WebEntry();

  /** For the container to call. */
  protected McpFilter() {}

  /** Adds tools and settings. It does not call {@code register()}. */
  protected abstract void configure(McpServer.Builder mcp) throws Exception;

  /** The Spring bean, CDI bean or EJB of this type. */
  protected final <T> T bean(Class<T> type) {
    return entry.bean(type);
  }

  /** The Spring or CDI bean of this name, or the EJB of this JNDI name. */
  protected final Object bean(String name) {
    return entry.bean(name);
  }

  /** The server, for its catalogue and controls; empty if it is off, has failed or has closed. */
  protected final Optional<McpServer> server() {
    return entry.deployment.server();
  }

  @Override
  public final void init(FilterConfig config) {
    entry.start(
        config.getServletContext(),
        config.getInitParameterNames(),
        config::getInitParameter,
        this::configure);
  }

  @Override
  public final void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (InnerRequests.serve(request, response, chain)) {
      return;
    }
    if (!entry.deployment.isMounted()
        || !entry.mount.serveBelow(entry.deployment.path(), request, response)) {
      chain.doFilter(request, response);
    }
  }

  @Override
  public final void destroy() {
    entry.deployment.close();
  }
}
