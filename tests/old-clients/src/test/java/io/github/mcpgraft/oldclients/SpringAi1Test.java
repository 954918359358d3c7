package io.github.mcpgraft.oldclients;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Wait;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.WebFluxSseClientTransport;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.web.reactive.function.client.WebClient;

/** Spring AI 1.0's two clients, which speak only HTTP+SSE. */
class SpringAi1Test {
  enum Transport {
    WEBFLUX,
    JDK
  }

  public static class Echo {
    @Tool(description = "Returns its text", readOnly = true)
    public String echo(String text) {
      return text;
    }
  }

  @AutoClose
  private final McpServer server =
      McpServer.sync(new HttpServerTransport(0))
          .allowAnonymous()
          .heartbeat(Duration.ofMillis(100))
          .tools(new Echo())
          .register();

  @BeforeEach
  void start() {
    server.start();
  }

  @ParameterizedTest
  @EnumSource
  void anIdleClientOutlivesHeartbeatsBeforeAndAfterItsHandshake(Transport transport) {
    try (McpSyncClient client = connect(transport)) {
      awaitHeartbeats();
      client.initialize();
      awaitHeartbeats();
      assertThat(echo(client, "still here")).isEqualTo("still here");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aResultWithLineSeparatorsArrivesWhole(Transport transport) {
    String text = "one" + (char) 0x2028 + "two" + (char) 0x2029 + "three" + (char) 0x85 + "four";
    try (McpSyncClient client = connect(transport)) {
      client.initialize();
      assertThat(echo(client, text)).isEqualTo(text);
    }
  }

  private McpSyncClient connect(Transport transport) {
    String url = "http://127.0.0.1:" + server.port();
    McpClientTransport chosen =
        transport == Transport.WEBFLUX
            ? new WebFluxSseClientTransport(WebClient.builder().baseUrl(url))
            : HttpClientSseClientTransport.builder(url).build();
    return McpClient.sync(chosen)
        .requestTimeout(Wait.PATIENCE)
        .initializationTimeout(Wait.PATIENCE)
        .build();
  }

  /** Counts them on a stream of its own. */
  private void awaitHeartbeats() {
    try (HttpReply stream = Http.mcp(server.port()).at("/sse").get()) {
      assertThat(stream.nextEvent()).containsEntry("event", "endpoint");
      for (int i = 0; i < 3; i++) {
        assertThat(stream.nextEvent().get("data")).contains("\"method\":\"ping\"");
      }
    }
  }

  private static String echo(McpSyncClient client, String text) {
    McpSchema.CallToolResult result =
        client.callTool(new McpSchema.CallToolRequest("echo", Map.of("text", text)));
    return ((McpSchema.TextContent) result.content().get(0)).text();
  }
}
