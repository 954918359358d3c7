package bench;

import java.util.List;
import org.noear.solon.Solon;
import org.noear.solon.ai.annotation.ToolMapping;
import org.noear.solon.ai.mcp.McpChannel;
import org.noear.solon.ai.mcp.server.annotation.McpServerEndpoint;
import org.noear.solon.annotation.Param;

/** Solon AI, stateless, on its fastest HTTP server. */
public final class Main {
  public static void main(String[] args) {
    HeapProbe.start();
    Solon.start(
        Main.class,
        new String[] {"--server.host=127.0.0.1", "--server.port=" + Integer.getInteger("port")});
  }

  @McpServerEndpoint(channel = McpChannel.STREAMABLE_STATELESS, mcpEndpoint = "/mcp")
  public static class Tools {
    @ToolMapping(description = "Look up one order")
    public Order getOrder(@Param(description = "Order number") String orderNo) {
      return Orders.get(orderNo);
    }

    @ToolMapping(description = "List orders")
    public List<Order> listOrders(@Param(description = "How many") int count) {
      return Orders.list(count);
    }

    @ToolMapping(description = "Sum orders")
    public String importOrders(@Param(description = "The orders") List<Order> orders) {
      return Orders.sum(orders);
    }
  }
}
