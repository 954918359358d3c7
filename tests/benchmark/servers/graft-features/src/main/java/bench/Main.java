package bench;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.servlet.ServletServerTransport;
import org.apache.catalina.startup.Tomcat;

/**
 * mcp-graft in a host with Jackson, with search and queries. Takes a mount and a count of tools.
 */
public final class Main {
  private static final String[] VERBS = {"find", "list", "count", "export", "check"};
  private static final String[] NOUNS = {
    "order", "invoice", "customer", "supplier", "shipment", "refund", "voucher"
  };

  public static void main(String[] args) throws Exception {
    HeapProbe.start();
    int tools = Integer.parseInt(args[1]);
    if (args[0].equals("stdio")) {
      builder(new StdioServerTransport(), tools).register().start();
    } else if (args[0].equals("listener")) {
      ServerTransport listener = new HttpServerTransport(Integer.getInteger("port"));
      builder(listener, tools).allowAnonymous().register().start();
    } else {
      ServletServerTransport mcp = new ServletServerTransport();
      builder(mcp, tools)
          .endpoint("ordersPage", "GET /orders?count={count}", t -> t.readOnly())
          .allowAnonymous()
          .register()
          .start();
      Shop.serve(context -> Tomcat.addServlet(context, "mcp", mcp).addMapping("/mcp/*"));
    }
  }

  private static McpServer.Builder builder(ServerTransport transport, int count) {
    Tools tools = new Tools();
    McpServer.Builder builder = McpServer.sync(transport).tools(tools).toolSearch().queryTool();
    for (int i = 0; i < count; i++) {
      String verb = VERBS[i % VERBS.length];
      String noun = NOUNS[i % NOUNS.length];
      String description = "Lets staff " + verb + " each " + noun + " of branch " + i;
      builder.tool(
          verb + "_" + noun + "_" + i, tools, "find", t -> t.description(description).readOnly());
    }
    return builder.rateLimit(10_000_000).maxResultBytes(8 << 20);
  }
}
