package io.github.mcpgraft.protocol;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.SseServerTransport;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.conformance.EmbeddedTomcat;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.Http;
import java.util.function.Consumer;
import org.apache.catalina.Context;

/** The shop on one of the mounts. */
final class ShopServer implements AutoCloseable {
  /** Where the server listens. */
  enum Mount {
    LISTENER,
    SSE_LISTENER,
    /** The application is {@code /shop}, and the servlet {@code /ai/*}. */
    TOMCAT
  }

  final McpServer server;
  final int port;

  /** The Streamable HTTP endpoint, and the HTTP+SSE one. */
  final Http streamable;

  final Http sse;

  private final EmbeddedTomcat tomcat;

  ShopServer(Mount mount, Consumer<McpServer.Builder> settings) throws Exception {
    this(mount, 0, settings, context -> {});
  }

  ShopServer(
      Mount mount,
      int wantedPort,
      Consumer<McpServer.Builder> settings,
      Consumer<Context> application)
      throws Exception {
    if (mount == Mount.TOMCAT) {
      ServletServerTransport servlet = new ServletServerTransport();
      server = register(servlet, settings);
      tomcat = new EmbeddedTomcat(wantedPort, "/shop", "/ai/*", servlet, application);
      port = tomcat.port();
      streamable = Http.mcp(port).at("/shop/ai");
      sse = streamable.at("/shop/ai/sse");
    } else {
      server =
          register(
              mount == Mount.LISTENER
                  ? new HttpServerTransport(wantedPort)
                  : new SseServerTransport(wantedPort),
              settings);
      server.start();
      tomcat = null;
      port = server.port();
      streamable = Http.mcp(port);
      sse = streamable.at("/sse");
    }
  }

  static McpServer register(ServerTransport transport, Consumer<McpServer.Builder> settings) {
    Shop shop = new Shop();
    McpServer.Builder builder = McpServer.sync(transport).allowAnonymous().tools(shop).pageSize(4);
    settings.accept(builder);
    McpServer server = builder.register();
    shop.catalogue = server.catalogue();
    return server;
  }

  /** Serves stdio or, given a mount, prints its HTTP+SSE endpoint and serves that. */
  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      register(new StdioServerTransport(), builder -> {}).start();
      return;
    }
    // By default a small heap has no room for thousands of streams from one caller.
    ShopServer shop =
        new ShopServer(Mount.valueOf(arguments[0]), builder -> builder.maxMemoryBytes(512 << 20));
    System.out.println("Serving " + shop.sse.url());
    shop.server.awaitClose();
  }

  @Override
  public void close() {
    server.close();
    if (tomcat != null) {
      tomcat.close();
    }
  }
}
