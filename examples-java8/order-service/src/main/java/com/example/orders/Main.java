package com.example.orders;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.StdioServerTransport;
import java.sql.SQLException;

/** The entry class: only the transport differs between deployments. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    String mode = args.length > 0 ? args[0] : "";
    String key = System.getenv("MCP_KEY");
    if (mode.equals("stdio")) {
      serveStdio();
    } else if (mode.equals("http") && key != null) {
      McpServer server = serveHttp(args.length > 1 ? Integer.parseInt(args[1]) : 8090, key);
      System.out.println("Serving http://127.0.0.1:" + server.port() + "/mcp");
    } else if (mode.equals("demo")) {
      Demo.run();
    } else {
      System.err.println("Usage: java -jar order-service.jar stdio | http [PORT] | demo");
      System.err.println("For http, set MCP_KEY to the key that clients must send.");
      System.exit(2);
    }
  }

  private static void serveStdio() throws SQLException {
    // First, so that nothing the service prints as it starts can reach the client.
    StdioServerTransport stdio = new StdioServerTransport();
    OrderService orders = OrderService.withSampleData();
    McpServer.sync(stdio).tools(new OrderQueryTool(orders)).register().start();
  }

  static McpServer serveHttp(int port, String key) throws SQLException {
    OrderService orders = OrderService.withSampleData();
    McpServer server =
        McpServer.sync(new HttpServerTransport(port))
            .apiKey("assistant", key)
            .tools(new OrderQueryTool(orders))
            .register();
    server.start();
    return server;
  }
}
