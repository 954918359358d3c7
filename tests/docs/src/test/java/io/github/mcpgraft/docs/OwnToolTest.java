package io.github.mcpgraft.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.support.Http;
import java.lang.reflect.Field;
import org.junit.jupiter.api.Test;

/** Runs the tool of the server's own that docs/development.md shows. */
class OwnToolTest {
  @Test
  void itIsServedLikeAnyOther() throws ReflectiveOperationException {
    String key = "sample-key-of-alice";
    McpServer.Builder builder = McpServer.sync(new HttpServerTransport(0)).apiKey("alice", key);
    // The real code would stand inside the builder.
    Field field = McpServer.Builder.class.getDeclaredField("catalogue");
    field.setAccessible(true);
    CatalogueSpec catalogue = (CatalogueSpec) field.get(builder);

    catalogue.tool(
        "whoami",
        "{\"type\": \"object\"}",
        (arguments, context) -> context.caller().name(),
        entry -> {
          entry.effect = Effect.READ_ONLY;
          entry.listing.put("description", "The name under which you call");
        });

    try (McpServer server = builder.register()) {
      server.start();
      Http client = Http.mcp(server.port()).header("X-API-Key", key);
      assertThat(client.call("whoami", "{}").text()).isEqualTo("alice");
    }
  }
}
