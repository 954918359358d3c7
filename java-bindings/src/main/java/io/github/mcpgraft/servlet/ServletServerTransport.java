package io.github.mcpgraft.servlet;

import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.internal.servlet.MountFilter;
import io.github.mcpgraft.internal.servlet.ServletMount;
import java.io.IOException;
import javax.servlet.Filter;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServlet;

/**
 * Serves MCP in the host's container, running each tool on its request thread. Map it at {@code
 * /mcp/*}, or install {@link #asFilter(String)}. The server starts when the container initialises
 * it, if it has not been started before, and closes when the container destroys it.
 */
public final class ServletServerTransport extends HttpServlet implements ServerTransport {
  private static final long serialVersionUID = 1L;

  private final transient ServletMount mount = new ServletMount();

  /** A transport that answers 503 until its server has started. */
  public ServletServerTransport() {}

  /**
   * This transport as a filter, to put ahead of the host's own. It passes other requests on.
   *
   * @param path the endpoint inside the application, such as {@code /mcp}
   */
  public Filter asFilter(String path) {
    return new MountFilter(mount, path);
  }

  @Override
  public Object link() {
    return mount.link();
  }

  @Override
  public void init() {
    mount.start();
  }

  @Override
  public void service(ServletRequest request, ServletResponse response) throws IOException {
    mount.serveAsServlet(request, response);
  }

  @Override
  public void destroy() {
    mount.close();
  }
}
