package io.github.mcpgraft.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.assemble.Assembler;
import io.github.mcpgraft.internal.runtime.NativeServer;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.support.Http;
import org.junit.jupiter.api.Test;

/** Runs the tool of the server's own that docs/development.md shows. */
class OwnToolTest {
  @Test
  void itIsServedLikeAnyOther() {
    CatalogueSpec catalogue = new CatalogueSpec();
    catalogue.tool(
        "whoami",
        "{\"type\": \"object\"}",
        (arguments, context) -> context.caller().name(),
        entry -> {
          entry.effect = Effect.READ_ONLY;
          entry.listing.put("description", "The name under which you call");
        });

    String key = "sample-key-of-alice";
    McpServer.Builder builder = McpServer.sync(new HttpServerTransport(0)).apiKey("alice", key);
    NativeServer server = new Assembler(ApiAccess.get().spec(builder)).open(catalogue);
    try {
      server.start();
      Http client = Http.mcp(server.port()).header("X-API-Key", key);
      assertThat(client.call("whoami", "{}").text()).isEqualTo("alice");
    } finally {
      server.close();
    }
  }
}
