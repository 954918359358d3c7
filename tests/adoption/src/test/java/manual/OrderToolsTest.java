package manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.testing.InProcessClient;
import io.github.mcpgraft.testing.Surface;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;
import shop.service.OrderServiceImpl;

/** The test that docs/guide/testing.md shows. */
class OrderToolsTest {
  private static final String KEY = "a-key-for-tests-only-0123456789";

  private static void configure(McpServer.Builder mcp) {
    PlainEntry.describe(mcp.noHostIdentity(), new OrderServiceImpl());
  }

  @Test
  void anOrderIsFound() {
    InProcessClient client = new InProcessClient().header("X-API-Key", KEY);
    McpServer.Builder mcp = McpServer.sync(client).apiKey("assistant", KEY);
    configure(mcp);
    try (McpServer server = mcp.register()) {
      server.start();
      InProcessClient.Result order = client.call("get_order", "{\"orderNo\": \"7\"}");
      assertThat(order.text()).contains("19.90");
      Surface.assertUnchanged(server, Paths.get("src/test/resources/mcp-surface.txt"));
    }
  }
}
