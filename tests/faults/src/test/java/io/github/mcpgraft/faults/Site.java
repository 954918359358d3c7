package io.github.mcpgraft.faults;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.LocalTomcat;
import io.github.mcpgraft.support.Outside;
import java.time.Duration;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Two servers with the same tools: one on its own port, and one in Tomcat. */
final class Site implements AutoCloseable {
  /** The two ways into the engine. */
  enum Door {
    LISTENER,
    SERVLET
  }

  private final Tomcat tomcat;
  private final McpServer listener = serve(new HttpServerTransport(0));
  private final McpServer servlet;

  Site(String folder) throws LifecycleException {
    ServletServerTransport transport = new ServletServerTransport();
    servlet = serve(transport);
    tomcat = LocalTomcat.in(folder);
    Connector connector = tomcat.getConnector();
    connector.setProperty("maxKeepAliveRequests", "-1");
    Context context = tomcat.addContext("", null);
    LocalTomcat.mount(context, transport);
    tomcat.start();
  }

  /** Serves until the JVM is ended, and prints both ports. */
  public static void main(String[] arguments) throws LifecycleException {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> System.out.println("the host's hook ran")));
    Site site = new Site(arguments[0]);
    for (Door door : Door.values()) {
      System.out.println(door + " " + site.port(door));
    }
    site.listener.awaitClose();
  }

  static String folder() {
    return Outside.file("tests/faults/target/tomcat").toString();
  }

  static McpServer serve(ServerTransport transport) {
    Tools tools = new Tools();
    tools.server =
        McpServer.sync(transport)
            .allowAnonymous()
            .rateLimit(10_000_000)
            .heartbeat(Duration.ofSeconds(1))
            .tools(tools)
            .register();
    tools.server.start();
    return tools.server;
  }

  int port(Door door) {
    return door == Door.LISTENER ? listener.port() : tomcat.getConnector().getLocalPort();
  }

  @Override
  public void close() throws LifecycleException {
    listener.close();
    servlet.close();
    tomcat.stop();
    tomcat.destroy();
  }
}
