package bench;

import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.McpSchema.Tool;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import java.util.HashMap;
import java.util.Map;

/** The official Java SDK's server for revision 2026-07-28, in Tomcat. */
public final class ModernMain implements McpSyncToolRepository {
  private final Map<String, McpSyncTool> tools = new HashMap<>();

  private ModernMain() {
    Tools.SCHEMAS.forEach(
        (name, schema) ->
            tools.put(name, McpSyncTool.of(Tool.builder(name, schema).build(), ModernMain::call)));
  }

  public static void main(String[] args) throws Exception {
    HeapProbe.start();
    McpServer server =
        McpServer.builder()
            .serverInfo(Implementation.builder("benchmark", "1").build())
            .feature(ToolsFeature.ofSync(new ModernMain()))
            .build();
    var transport = HttpServletMcpTransport.builder(server).build();
    EmbeddedTomcat.serve(wrapper -> wrapper.setServlet(transport));
  }

  private static McpSyncResponse<CallToolOutcome> call(
      McpRequestContext context, CallToolRequest request) {
    String text = Tools.call(request.name(), request.arguments());
    return McpSyncResponse.result(
        CallToolResult.builder().addContent(TextContent.builder(text).build()).build());
  }

  @Override
  public ToolsPage list(McpRequestContext context, String cursor) {
    return ToolsPage.of(tools.values().stream().map(McpSyncTool::definition).toList());
  }

  @Override
  public McpSyncTool find(McpRequestContext context, String name) {
    return tools.get(name);
  }
}
