package com.example.orders;

import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.ToolParam;
import java.util.List;

/** The tools, the same on every transport. */
@McpTool
public class OrderQueryTool {
  private final OrderService orders;

  public OrderQueryTool(OrderService orders) {
    this.orders = orders;
  }

  @Tool(description = "Look up one order by its number", readOnly = true)
  public OrderInfo getOrder(@ToolParam(description = "Such as 20250115001") String orderNo) {
    return orders.find(orderNo).orElseThrow(() -> new ToolException("No order " + orderNo));
  }

  @Tool(description = "List a customer's recent orders, newest first (查询客户最近的订单)", readOnly = true)
  public List<OrderInfo> listRecentOrders(
      @ToolParam(description = "Customer id, such as C1001") String customerId,
      @ToolParam(required = false, defaultValue = "7", description = "Days to look back")
          Integer days) {
    return orders.recent(customerId, days);
  }
}
