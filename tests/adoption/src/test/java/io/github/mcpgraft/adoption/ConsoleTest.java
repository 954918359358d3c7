package io.github.mcpgraft.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Outside;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleTest {
  private static final String BOB = "sample-key-of-bob-0123456789abcdef00";
  private static final String HOSTILE =
      "</script><img src=x onerror=\"window.ran=1\"><script>window.ran=1</script>";

  @TempDir Path folder;
  private final Till till = new Till();

  public static class Till {
    final List<String> closed = new CopyOnWriteArrayList<>();

    @Tool(description = "Adds amounts", readOnly = true)
    public List<BigDecimal> add(BigDecimal amount, List<BigDecimal> more, boolean negate) {
      BigDecimal sum = more.stream().reduce(amount, BigDecimal::add);
      return Collections.singletonList(negate ? sum.negate() : sum);
    }

    @Tool(description = HOSTILE, readOnly = true)
    public String hostile() {
      return HOSTILE;
    }

    @Tool(description = "Closes an order", destructive = true)
    public String close(String orderNo) {
      closed.add(orderNo);
      return "Closed.";
    }

    @Tool(description = "For auditors", readOnly = true, scopes = "audit")
    public String ledger() {
      return "ledger";
    }
  }

  private void tools(McpServer.Builder mcp) {
    mcp.apiKey("bob", BOB, "audit").allowWrites("alice").tools(till).console();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPersonTriesToolsInABrowser(boolean inTomcat) throws Exception {
    try (Served served = inTomcat ? new Served(folder, this::tools) : new Served(0, this::tools)) {
      assertThat(Http.to(served.url).header("X-API-Key", BOB).call("ledger", "{}").text())
          .isEqualTo("ledger");
      Path script = Outside.file("tests/adoption/src/test/node/console.mjs");
      Child.start(
              Outside.node(), script, Outside.program("chromium"), served.url, Served.KEY, HOSTILE)
          .finish();
      assertThat(till.closed).containsExactly("accepted");
    }
  }

  @Test
  void thePageHoldsNoDataAndTheDataNeedsAKey() throws Exception {
    try (Served served = new Served(0, this::tools)) {
      HttpReply page = Http.to(served.url + "/console").get();
      assertThat(page.header("Content-Security-Policy"))
          .contains("default-src 'none'", "frame-ancestors 'none'")
          .doesNotContain("unsafe");
      assertThat(page.body())
          .contains("<title>MCP console</title>")
          .doesNotContain("ledger", "alice");
      assertThat(Http.to(served.url + "/console/activity").get().status()).isEqualTo(401);
    }
  }

  @Test
  void itIsOffUntilEnabled() throws Exception {
    try (Served served =
        new Served(0, mcp -> mcp.allowWrites("alice").apiKey("bob", BOB, "audit").tools(till))) {
      for (String path : new String[] {"/console", "/console/activity"}) {
        assertThat(Http.to(served.url + path).header("X-API-Key", Served.KEY).get().status())
            .isEqualTo(404);
      }
    }
  }
}
