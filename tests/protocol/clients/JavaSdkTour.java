import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Tours the test shop with the official Java SDK, and prints what it saw. Needs Java 17. */
final class JavaSdkTour {
  private static final Duration PATIENCE = Duration.ofSeconds(100);

  private JavaSdkTour() {}

  /** Takes a URL or a command. */
  public static void main(String[] arguments) throws IOException {
    Map<String, Object> form = Map.of("reason", "DAMAGED", "quantity", 2);
    Map<String, Object> seen = new HashMap<>();
    try (McpSyncClient client =
        McpClient.sync(transport(arguments))
            .requestTimeout(PATIENCE)
            .initializationTimeout(PATIENCE)
            .capabilities(McpSchema.ClientCapabilities.builder().elicitation().build())
            .elicitation(
                request -> new McpSchema.ElicitResult(McpSchema.ElicitResult.Action.ACCEPT, form))
            .build()) {
      seen.put("revision", client.initialize().protocolVersion());
      seen.put("tools", client.listTools().tools().size());
      seen.put(
          "refund",
          client.callTool(new McpSchema.CallToolRequest("refund", Map.of("orderNo", "A1"))));
      seen.put("chart", client.callTool(new McpSchema.CallToolRequest("chart", Map.of())));
      seen.put("recount", client.callTool(new McpSchema.CallToolRequest("recount", Map.of())));
      seen.put("resource", client.readResource(new McpSchema.ReadResourceRequest("orders://A1")));
      seen.put(
          "prompt",
          client.getPrompt(
              new McpSchema.GetPromptRequest("reply", Map.of("orderNo", "A1", "tone", "FORMAL"))));
      McpSchema.CompleteRequest tones =
          new McpSchema.CompleteRequest(
              new McpSchema.PromptReference("reply"),
              new McpSchema.CompleteRequest.CompleteArgument("tone", "f"));
      seen.put("completion", client.completeCompletion(tones).completion().values());
    }
    System.out.write(McpJsonDefaults.getMapper().writeValueAsBytes(seen));
    System.out.flush();
    // The SDK leaves threads behind.
    System.exit(0);
  }

  private static McpClientTransport transport(String[] arguments) {
    if (!arguments[0].startsWith("http://")) {
      ServerParameters server =
          ServerParameters.builder(arguments[0])
              .args(Arrays.copyOfRange(arguments, 1, arguments.length))
              .build();
      return new StdioClientTransport(server, McpJsonDefaults.getMapper());
    }
    URI url = URI.create(arguments[0]);
    String origin = "http://" + url.getAuthority();
    return url.getPath().endsWith("/sse")
        ? HttpClientSseClientTransport.builder(origin).sseEndpoint(url.getPath()).build()
        : HttpClientStreamableHttpTransport.builder(origin).endpoint(url.getPath()).build();
  }
}
