package bench;

import io.quarkiverse.mcp.server.Progress;
import io.quarkiverse.mcp.server.Resource;
import io.quarkiverse.mcp.server.TextResourceContents;
import io.quarkiverse.mcp.server.Tool;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

/** Quarkus MCP: the wide workloads. */
@Singleton
public class WideTools {
  @Tool(description = "List customers")
  Tools.OneBlock<Customer> listCustomers(int count) {
    return new Tools.OneBlock<>(Customers.list(count));
  }

  @Tool(description = "Sum customers' balances")
  String importCustomers(List<Customer> customers) {
    return Customers.sum(customers);
  }

  @Tool(description = "List invoices")
  Tools.OneBlock<Invoice> listInvoices(int count) {
    return new Tools.OneBlock<>(Invoice.list(count));
  }

  @Tool(description = "Sum invoices")
  String importInvoices(List<Invoice> invoices) {
    return Invoice.sum(invoices);
  }

  @Tool(description = "Sales by region")
  Customers.Envelope<List<Map<String, Object>>> salesReport(int count) {
    return Customers.report(count);
  }

  @Tool(description = "Look up one order", structuredContent = true)
  Order structuredOrder(String orderNo) {
    return Orders.get(orderNo);
  }

  @Tool(description = "Look up one order, slowly")
  Order slowOrder(String orderNo) throws InterruptedException {
    return Orders.getSlowly(orderNo);
  }

  @Tool(description = "Report progress")
  String countUp(int steps, Progress progress) {
    for (int step = 1; step <= steps; step++) {
      progress.notificationBuilder().setProgress(step).setTotal(steps).build().sendAndForget();
    }
    return "counted";
  }

  @Resource(uri = "bench://manual")
  TextResourceContents manual() {
    return TextResourceContents.create("bench://manual", Customers.MANUAL);
  }

  /** This scope puts a proxy in front of the bean. */
  @ApplicationScoped
  public static class Proxied {
    @Tool(description = "Look up one order")
    Order proxiedOrder(String orderNo) {
      return Orders.get(orderNo);
    }
  }
}
