package bench;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import java.lang.reflect.Proxy;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;

/** mcp-graft for the wide workloads, with those limits raised that they would pass. */
public final class WideMain {
  public static void main(String[] args) {
    HeapProbe.start();
    McpServer.Builder builder =
        Main.builder(Main.listener())
            .tools(new Tools(), proxy())
            .envelope(
                Customers.Envelope.class,
                envelope -> envelope.okWhen("code", 200).message("msg").data("data"))
            .maxResultBytes(8 << 20)
            .maxConcurrent(200)
            .pageSize(20_000);
    switch (args[0]) {
      case "audited":
        builder
            .apiKey("sample-caller", args[1])
            .allowMetrics("sample-caller")
            .auditFile(Paths.get("audit.jsonl"));
        break;
      case "shared":
        builder.allowAnonymous().sharedStore(System.getProperty("store"));
        break;
      case "jwt":
        String issuer = System.getProperty("issuer");
        builder
            .publicUrl("http://127.0.0.1:" + Integer.getInteger("port") + "/mcp")
            .oauth(issuer)
            .oauthJwksUrl(issuer + "/jwks.json")
            .oauthAudience("benchmark");
        addCatalogue(builder, Integer.parseInt(args[1]));
        break;
      default:
        builder.allowAnonymous();
    }
    builder.register().start();
  }

  /** More tools, of which the caller may see every second one. */
  private static void addCatalogue(McpServer.Builder builder, int size) {
    Tools tools = new Tools();
    for (int i = 0; i < size; i += 2) {
      builder.tool(
          "open_" + i, tools, "find", tool -> tool.description("Look up one order").readOnly());
      builder.tool(
          "admin_" + (i + 1),
          tools,
          "find",
          tool -> tool.description("Look up one order").readOnly().scopes("admin"));
    }
  }

  private static Object proxy() {
    Lookup target = Orders::get;
    return Proxy.newProxyInstance(
        Lookup.class.getClassLoader(),
        new Class<?>[] {Lookup.class},
        (proxy, method, arguments) -> method.invoke(target, arguments));
  }

  public interface Lookup {
    @Tool(description = "Look up one order", readOnly = true)
    Order proxiedOrder(String orderNo);
  }

  public static class Tools {
    @Tool(description = "List customers", readOnly = true)
    public List<Customer> listCustomers(int count) {
      return Customers.list(count);
    }

    @Tool(description = "Sum customers' balances", readOnly = true)
    public String importCustomers(List<Customer> customers) {
      return Customers.sum(customers);
    }

    @Tool(description = "Sales by region", readOnly = true)
    public Customers.Envelope<List<Map<String, Object>>> salesReport(int count) {
      return Customers.report(count);
    }

    @Tool(description = "Look up one order", readOnly = true, structured = true)
    public Order structuredOrder(String orderNo) {
      return Orders.get(orderNo);
    }

    @Tool(description = "Look up one order, slowly", readOnly = true)
    public Order slowOrder(String orderNo) throws InterruptedException {
      return Orders.getSlowly(orderNo);
    }

    @Tool(description = "Report progress", readOnly = true)
    public String countUp(int steps, McpContext context) {
      for (int step = 1; step <= steps; step++) {
        context.progress(step, steps, null);
      }
      return "counted";
    }

    @McpResource(uri = "bench://manual", description = "Five megabytes of text")
    public String manual() {
      return Customers.MANUAL;
    }

    public String find(@ToolParam(description = "Order number") String orderNo) {
      return "found";
    }
  }
}
