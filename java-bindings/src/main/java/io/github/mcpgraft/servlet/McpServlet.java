package io.github.mcpgraft.servlet;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.servlet.WebEntry;
import java.io.IOException;
import java.util.Optional;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletResponse;

/**
 * The entry class of a WAR, to extend and map at {@code /mcp/*}. Where the application has Spring,
 * its {@code @McpTool} beans are added by themselves. Settings also come from {@code mcp.*} system
 * properties and init parameters.
 *
 * <p>If MCP cannot start, one error is logged and it answers 503, unless {@code mcp.fail-fast} is
 * true.
 */
public abstract class McpServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  private final transient WebEntry entry = new WebEntry();

  /** For the container to call. */
  protected McpServlet() {}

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
  public final void init() {
    entry.start(
        getServletContext(), getInitParameterNames(), this::getInitParameter, this::configure);
  }

  @Override
  public final void service(ServletRequest request, ServletResponse response) throws IOException {
    if (entry.deployment.isMounted()) {
      entry.mount.serveAsServlet(request, response);
    } else {
      ((HttpServletResponse) response).sendError(HttpServletResponse.SC_NOT_FOUND);
    }
  }

  @Override
  public final void destroy() {
    entry.deployment.close();
  }
}
