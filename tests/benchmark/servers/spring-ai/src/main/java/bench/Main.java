package bench;

import java.util.List;
import org.springframework.ai.mcp.annotation.McpTool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.stereotype.Component;

/** Spring AI's WebMVC starter, stateless. */
@SpringBootApplication
public class Main {
  public static void main(String[] args) {
    HeapProbe.start();
    SpringApplication.run(Main.class, args);
  }

  @Component
  public static class Tools {
    @McpTool(description = "Look up one order")
    public Order getOrder(String orderNo) {
      return Orders.get(orderNo);
    }

    @McpTool(description = "List orders")
    public List<Order> listOrders(int count) {
      return Orders.list(count);
    }

    @McpTool(description = "Sum orders")
    public String importOrders(List<Order> orders) {
      return Orders.sum(orders);
    }
  }
}
