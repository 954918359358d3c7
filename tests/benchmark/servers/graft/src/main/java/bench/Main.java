package bench;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.servlet.ServletServerTransport;
import java.util.List;

/** mcp-graft with its default checks, and only the rate limit raised. */
public final class Main {
  public static void main(String[] args) throws Exception {
    HeapProbe.start();
    switch (args[0]) {
      case "stdio":
        builder(new StdioServerTransport()).register().start();
        break;
      case "servlet":
        InTomcat.serve();
        break;
      default:
        builder(listener()).allowAnonymous().register().start();
    }
  }

  static ServerTransport listener() {
    return new HttpServerTransport(Integer.getInteger("port"));
  }

  static McpServer.Builder builder(ServerTransport transport) {
    return McpServer.sync(transport).tools(new Tools()).rateLimit(10_000_000);
  }

  /** A class of its own, so that the other mounts load nothing of Tomcat. */
  private static final class InTomcat {
    static void serve() throws Exception {
      ServletServerTransport servlet = new ServletServerTransport();
      builder(servlet).allowAnonymous().register().start();
      EmbeddedTomcat.serve(wrapper -> wrapper.setServlet(servlet));
    }
  }

  public static class Tools {
    @Tool(description = "Look up one order", readOnly = true)
    public Order getOrder(String orderNo) {
      return Orders.get(orderNo);
    }

    @Tool(description = "List orders", readOnly = true)
    public List<Order> listOrders(int count) {
      return Orders.list(count);
    }

    @Tool(description = "Sum orders", readOnly = true)
    public String importOrders(List<Order> orders) {
      return Orders.sum(orders);
    }
  }
}
