package io.github.mcpgraft.adoption;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.LocalTomcat;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Unchecked;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** A running server, on either mount. */
final class Served extends RunningServer {
  static final String KEY = "sample-key-of-alice-0123456789abcdef";

  final String url;
  private Tomcat tomcat;

  /** On its own port. */
  Served(int port, Consumer<McpServer.Builder> tools) {
    super(builder(new HttpServerTransport(port), tools));
    url = "http://127.0.0.1:" + server.port() + "/mcp";
  }

  /** In Tomcat, below a context path. */
  Served(Path folder, Consumer<McpServer.Builder> tools) throws LifecycleException {
    this(folder, new ServletServerTransport(), tools);
  }

  private Served(Path folder, ServletServerTransport transport, Consumer<McpServer.Builder> tools)
      throws LifecycleException {
    super(builder(transport, tools));
    tomcat = LocalTomcat.in(folder);
    LocalTomcat.mount(tomcat.addContext("/shop", null), transport);
    tomcat.start();
    url = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop/mcp";
  }

  private static McpServer.Builder builder(
      ServerTransport transport, Consumer<McpServer.Builder> tools) {
    McpServer.Builder builder = McpServer.sync(transport).apiKey("alice", KEY).noHostIdentity();
    tools.accept(builder);
    return builder;
  }

  @Override
  public void close() {
    super.close();
    if (tomcat != null) {
      Unchecked.run(tomcat::stop);
      Unchecked.run(tomcat::destroy);
    }
  }
}
