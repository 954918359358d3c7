package bench;

import com.fasterxml.jackson.annotation.JsonValue;
import io.quarkiverse.mcp.server.Tool;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;

/** Quarkus MCP: the main workloads. Tools run on worker threads, as a blocking service must. */
@Singleton
public class Tools {
  @Startup
  void start() {
    HeapProbe.start();
  }

  @Tool(description = "Look up one order")
  Order getOrder(String orderNo) {
    return Orders.get(orderNo);
  }

  // A wrapper, since Quarkus would make each element of a list a content block of its own.
  @Tool(description = "List orders")
  OneBlock<Order> listOrders(int count) {
    return new OneBlock<>(Orders.list(count));
  }

  @Tool(description = "Sum orders")
  String importOrders(List<Order> orders) {
    return Orders.sum(orders);
  }

  public record OneBlock<T>(@JsonValue List<T> rows) {}
}
