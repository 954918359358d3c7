package io.github.mcpgraft.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the guide's code for access, retries and monitoring. */
class GuideTest {
  private final String aliceKey = "sample-key-of-alice";
  private final String bobKey = "sample-key-of-bobby";
  private final Shop shop = new Shop();
  private final McpServer.Builder builder = McpServer.sync(new HttpServerTransport(0));

  public static class Shop {
    private final AtomicInteger closed = new AtomicInteger();

    @Tool(description = "Read the stock", readOnly = true)
    public String stock() {
      return "full";
    }

    @Tool(description = "Close the till", writes = true)
    public int close() {
      return closed.incrementAndGet();
    }

    @Tool(description = "Drop old orders", writes = true)
    public String purge() {
      return "purged";
    }
  }

  @Test
  void bothMayReadAndOnlyAliceMayWrite() {
    builder
        .apiKey("alice", aliceKey, "orders:admin")
        .apiKey("bob", bobKey)
        .allowWrites("alice")
        .configure("purge", t -> t.scopes("orders:admin"));

    try (McpServer server = start()) {
      assertThat(as(server, aliceKey).call("close", "{}").text()).isEqualTo("1");
      assertThat(as(server, aliceKey).call("purge", "{}").text()).isEqualTo("purged");
      assertThat(as(server, bobKey).call("stock", "{}").text()).isEqualTo("full");
      assertThat(as(server, bobKey).post(Rpc.request(1, "tools/list", "{}")).body())
          .contains("stock")
          .doesNotContain("close", "purge");
    }
  }

  @Test
  void aDestructiveToolDoesNotRunUnconfirmed() {
    guardClosing();

    try (McpServer server = start()) {
      assertThat(as(server, aliceKey).call("close", "{}").text()).contains("confirm");
      assertThat(shop.closed).hasValue(0);
    }
  }

  @Test
  void aRetryGetsTheFirstResult() {
    builder.configure("close", t -> t.confirmationOptional());
    guardClosing();

    try (McpServer server = start()) {
      assertThat(as(server, aliceKey).call("close", "{}").text()).isEqualTo("1");
      assertThat(as(server, aliceKey).call("close", "{}").text()).contains("1");
      assertThat(shop.closed).hasValue(1);
    }
  }

  @Test
  void anOperatorSearchesTheAuditRecords(@TempDir Path folder) {
    Path auditLog = folder.resolve("audit.log");
    String operatorKey = bobKey;
    builder.apiKey("alice", aliceKey).allowWrites("alice");
    builder.console().auditFile(auditLog).apiKey("operator", operatorKey, "mcp:audit");

    try (McpServer server = start()) {
      as(server, aliceKey).call("stock", "{}");
      Http search = as(server, operatorKey).at("/console/audit?caller=alice");
      Wait.until("the record", () -> search.get().body().contains("\"stock\""));
      assertThat(as(server, aliceKey).at("/console/audit").get().status()).isEqualTo(403);
    }
  }

  @Test
  void aCallIsAuditedAndCounted(@TempDir Path folder) throws IOException {
    Path auditLog = folder.resolve("audit.log");
    builder.apiKey("alice", aliceKey).apiKey("prometheus", bobKey).allowWrites("alice");
    builder.auditFile(auditLog).allowMetrics("prometheus").console();

    try (McpServer server = start()) {
      as(server, aliceKey).call("stock", "{}");
      Http stranger = Http.mcp(server.port());
      assertThat(stranger.at("/health").get().body()).contains("UP");
      assertThat(stranger.at("/console").get().body()).contains("<html");
      assertThat(stranger.header("Authorization", "Bearer " + bobKey).at("/metrics").get().body())
          .contains("mcp_calls_total");
    }
    assertThat(Files.readAllLines(auditLog)).singleElement().asString().contains("\"stock\"");
  }

  private void guardClosing() {
    builder.apiKey("alice", aliceKey).allowWrites("alice");
    builder.configure("close", t -> t.destructive().runOnceWithin(Duration.ofMinutes(1)));
  }

  private McpServer start() {
    McpServer server = builder.tools(shop).register();
    server.start();
    return server;
  }

  private static Http as(McpServer server, String key) {
    return Http.mcp(server.port()).header("X-API-Key", key);
  }
}
