package io.github.mcpgraft.docs;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.docs.ReadmeTest.OrderService;

/** The README's entry class. */
public class McpEntry {
  public static McpServer start(OrderService orders, int port, String key) {
    McpServer server =
        McpServer.sync(new HttpServerTransport(port))
            .apiKey("assistant", key)
            .readOnlyTools(orders, "getOrder", "listOrders")
            .register();
    server.start();
    return server;
  }
}
