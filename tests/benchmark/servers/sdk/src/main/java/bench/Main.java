package bench;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.HttpServletStatelessServerTransport;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.util.List;

/** The official Java SDK: stateless in Tomcat, or on stdio, with no hand-off to another thread. */
public final class Main {
  private static final List<Tool> TOOLS =
      Tools.SCHEMAS.entrySet().stream()
          .map(tool -> Tool.builder(tool.getKey(), tool.getValue()).build())
          .toList();

  public static void main(String[] args) throws Exception {
    HeapProbe.start();
    if (args[0].equals("stdio")) {
      var server = McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper()));
      TOOLS.forEach(tool -> server.toolCall(tool, (exchange, request) -> call(request)));
      server.immediateExecution(true).build();
    } else {
      var transport = HttpServletStatelessServerTransport.builder().build();
      var server = McpServer.sync(transport);
      TOOLS.forEach(tool -> server.toolCall(tool, (context, request) -> call(request)));
      server.immediateExecution(true).build();
      EmbeddedTomcat.serve(wrapper -> wrapper.setServlet(transport));
    }
  }

  private static CallToolResult call(CallToolRequest request) {
    return CallToolResult.builder()
        .addTextContent(Tools.call(request.name(), request.arguments()))
        .build();
  }
}
