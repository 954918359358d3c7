package io.github.mcpgraft.adoption;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.ServletServerTransport;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;

/** A running server, on either mount. */
final class Served implements AutoCloseable {
  static final String KEY = "sample-key-of-alice-0123456789abcdef";

  final McpServer server;
  final String url;
  private Tomcat tomcat;

  /** On its own port. */
  Served(int port, Consumer<McpServer.Builder> tools) {
    server = start(McpServer.sync(new HttpServerTransport(port)), tools);
    url = "http://127.0.0.1:" + server.port() + "/mcp";
  }

  /** In Tomcat, below a context path. */
  Served(Path folder, Consumer<McpServer.Builder> tools) throws LifecycleException {
    ServletServerTransport transport = new ServletServerTransport();
    server = start(McpServer.sync(transport), tools);
    tomcat = tomcat(folder);
    Context context = tomcat.addContext("/shop", null);
    Wrapper servlet = Tomcat.addServlet(context, "mcp", transport);
    servlet.setAsyncSupported(true);
    servlet.addMapping("/mcp/*");
    tomcat.start();
    url = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop/mcp";
  }

  static Tomcat tomcat(Path folder) {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(folder.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    return tomcat;
  }

  private static McpServer start(McpServer.Builder builder, Consumer<McpServer.Builder> tools) {
    tools.accept(builder.apiKey("alice", KEY).noHostIdentity());
    McpServer server = builder.register();
    server.start();
    return server;
  }

  @Override
  public void close() throws LifecycleException {
    server.close();
    if (tomcat != null) {
      tomcat.stop();
      tomcat.destroy();
    }
  }
}
