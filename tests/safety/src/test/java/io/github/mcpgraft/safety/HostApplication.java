package io.github.mcpgraft.safety;

import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.LocalTomcat;
import java.io.IOException;
import java.nio.file.Path;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** Tomcat with a page of its own at /shop/page, and perhaps MCP at /shop/mcp. */
final class HostApplication implements AutoCloseable {
  private final Tomcat tomcat;

  HostApplication(Path folder, ServletServerTransport mcp) throws LifecycleException {
    tomcat = LocalTomcat.in(folder);
    tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
    Context context = tomcat.addContext("/shop", null);
    Tomcat.addServlet(context, "page", new Page()).addMapping("/page");
    if (mcp != null) {
      LocalTomcat.mount(context, mcp);
    }
    tomcat.start();
  }

  String url(String path) {
    return "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop" + path;
  }

  @Override
  public void close() throws LifecycleException {
    tomcat.stop();
    tomcat.destroy();
  }

  private static final class Page extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getWriter().print("the host's page");
    }
  }
}
