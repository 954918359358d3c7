package manual;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.McpServlet;
import javax.servlet.annotation.WebServlet;
import shop.service.OrderService;

@WebServlet(urlPatterns = "/mcp/*", loadOnStartup = 100, asyncSupported = true)
public class WarEntry extends McpServlet {
  @Override
  protected void configure(McpServer.Builder mcp) {
    OrderService orders = bean(OrderService.class);
    mcp.apiKey("assistant", System.getenv("MCP_KEY"))
        .tool("get_order", orders, "get", t -> t.description("Look up an order").readOnly());
  }
}
