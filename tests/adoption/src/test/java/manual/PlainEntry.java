package manual;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import shop.service.OrderService;

final class PlainEntry {
  private PlainEntry() {}

  static void start(OrderService orders) {
    McpServer server =
        McpServer.sync(new HttpServerTransport(8090))
            .apiKey("assistant", System.getenv("MCP_KEY"))
            .tool("get_order", orders, "get", t -> t.description("Look up an order").readOnly())
            .register();
    server.start();
  }

  static void describe(McpServer.Builder mcp, OrderService orders) {
    mcp.tool(
        "get_order",
        orders,
        "get",
        t ->
            t.description("One order's amount in CNY. To find its number, use search_orders.")
                .input("orderNo", in -> in.description("As on the receipt").example("20250115001"))
                .readOnly());
  }
}
