package io.github.mcpgraft.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StdioTest {
  private static final String STATELESS_META =
      "\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\","
          + "\"io.modelcontextprotocol/clientCapabilities\":{}}";

  private final Desk desk = new Desk();

  public static class Desk {
    volatile boolean waiting;

    @Tool(description = "Repeats", readOnly = true)
    public String echo(String text, BigDecimal amount) {
      return text + " " + amount;
    }

    @Tool(description = "Waits to be cancelled", readOnly = true)
    public String linger(McpContext context) {
      waiting = true;
      Wait.until("a cancellation", context::isCancelled);
      waiting = false;
      return "late";
    }

    @Tool(description = "Wipes", destructive = true)
    public String wipe() {
      return "wiped";
    }
  }

  private void tools(McpServer.Builder mcp) {
    mcp.allowWrites("alice").tools(desk);
  }

  private static Child relay(String url) {
    return Command.jar("stdio", url)
        .options("-Dfile.encoding=US-ASCII")
        .env("MCP_KEY", Served.KEY)
        .start();
  }

  private static Child greet(Child relay) {
    relay.send(
        Rpc.initialize("2025-11-25")
            .replace("\"capabilities\":{}", "\"capabilities\":{\"elicitation\":{}}"));
    assertThat(relay.readLine()).contains("protocolVersion");
    return relay.send(Rpc.INITIALIZED);
  }

  private static String echo(int id) {
    return Rpc.call(id, "echo", "{\"text\":\"订单🚀\",\"amount\":12345678901234567.10}");
  }

  private static String errorOf(String line, int id) {
    JsonObject reply = Rpc.parse(line);
    assertThat(reply).containsEntry("id", id);
    return reply.getObject("error").getString("message");
  }

  @ParameterizedTest
  @EnumSource(RealClient.class)
  void realClientsReachARunningService(RealClient client) throws Exception {
    try (Served served = new Served(0, this::tools)) {
      JsonObject outcome =
          client.call(
              Command.jar("stdio", served.url, "-H", "X-API-Key: " + Served.KEY),
              "echo",
              "{\"text\":\"hi\",\"amount\":2}");
      assertThat(Rpc.text(outcome)).isEqualTo("hi 2");
    }
  }

  @Test
  void valuesAreExactAndPendingRepliesOutliveTheInput() throws Exception {
    try (Served served = new Served(0, this::tools);
        Child relay = greet(relay(served.url))) {
      for (int id = 1; id <= 30; id++) {
        relay.send(echo(id) + "\r");
      }
      relay.endInput();
      for (int id = 1; id <= 30; id++) {
        assertThat(Rpc.text(Rpc.parse(relay.readLine()))).isEqualTo("订单🚀 12345678901234567.10");
      }
      assertThat(relay.awaitExit()).isZero();
    }
  }

  @Test
  void aQuestionAndItsAnswerPass() throws Exception {
    try (Served served = new Served(0, this::tools);
        Child relay = greet(relay(served.url))) {
      JsonObject question = Rpc.parse(relay.send(Rpc.call(1, "wipe", "{}")).readLine());
      assertThat(question).containsEntry("method", "elicitation/create");
      JsonObject yes =
          Rpc.parse(
              "{\"jsonrpc\":\"2.0\",\"result\":{\"action\":\"accept\",\"content\":{\"confirm\":true}}}");
      yes.put("id", question.get("id"));
      relay.send(JsonWriter.string(yes));
      assertThat(Rpc.text(Rpc.parse(relay.readLine()))).isEqualTo("wiped");
    }
  }

  @Test
  void changeNoticesPass() throws Exception {
    try (Served served = new Served(0, this::tools);
        Child relay = greet(relay(served.url))) {
      AtomicInteger turn = new AtomicInteger();
      Wait.until(
          "a notice",
          () -> {
            served
                .server
                .catalogue()
                .addTool("more" + turn.incrementAndGet(), desk, "echo", t -> t.readOnly());
            return relay.stdout().contains("notifications/tools/list_changed");
          });
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancellationReachesTheToolAndSilencesItsReply(boolean stateless) throws Exception {
    try (Served served = new Served(0, this::tools);
        Child relay = stateless ? relay(served.url) : greet(relay(served.url))) {
      relay.send(
          Rpc.request(
              1,
              "tools/call",
              "{\"name\":\"linger\"" + (stateless ? "," + STATELESS_META : "") + "}"));
      Wait.until("the call", () -> desk.waiting);
      relay.send(
          "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":1}}");
      Wait.until("the call's end", () -> !desk.waiting);
      assertThat(Rpc.parse(relay.send(echo(2)).readLine())).containsEntry("id", 2);
      assertThat(relay.finish()).doesNotContain("\"id\":1");
    }
  }

  @Test
  void theRelayOutlivesARestartOfTheService() throws Exception {
    int port = Ports.free();
    try (Child relay = relay("http://127.0.0.1:" + port + "/mcp")) {
      assertThat(errorOf(relay.send(echo(1)).readLine(), 1)).contains("Is it running?");
      try (Served first = new Served(port, this::tools)) {
        assertThat(greet(relay).send(echo(2)).readLine()).contains("订单");
      }
      try (Served second = new Served(port, this::tools)) {
        assertThat(relay.send(echo(3)).readLine()).contains("订单");
      }
    }
  }

  @Test
  void badInputIsAnsweredAndTheNextCallWorks() throws Exception {
    try (Served served = new Served(0, this::tools);
        Child relay = greet(relay(served.url))) {
      assertThat(relay.send("{not json").readLine()).contains("-32700");
      assertThat(relay.send(new byte[33 << 20]).send("").readLine())
          .contains("over the limit of 32 MB");
      assertThat(relay.send(echo(2)).readLine()).contains("订单");
    }
  }

  @Test
  void aRefusalBeforeTheBodyIsReadStillAnswersTheRequest() throws Exception {
    try (Served served = new Served(0, this::tools);
        Child relay = Command.jar("stdio", served.url).start()) {
      assertThat(errorOf(relay.send(echo(7)).readLine(), 7)).contains("HTTP 401", "Set MCP_KEY");
    }
  }

  @Test
  void aCallIsNeverSentTwice() throws Exception {
    AtomicInteger calls = new AtomicInteger();
    try (FakeServer dying =
            new FakeServer(
                (exchange, message) -> {
                  if (calls.incrementAndGet() == 1) {
                    FakeServer.reply(
                        exchange, 200, "application/json", FakeServer.result(message, "{}"));
                  } else {
                    throw new IOException("The connection breaks");
                  }
                });
        Child relay = relay(dying.url)) {
      relay.send(echo(1)).readLine();
      assertThat(errorOf(relay.send(echo(2)).readLine(), 2)).contains("may have run");
      assertThat(calls).hasValue(2);
    }
  }

  @Test
  void aStreamThatEndsEarlyIsResumed() throws Exception {
    FakeServer.Behaviour polling =
        (exchange, message) -> {
          boolean resumed = "e1".equals(exchange.getRequestHeaders().getFirst("Last-Event-ID"));
          String events =
              resumed
                  ? "data: {\"jsonrpc\":\"2.0\",\r\ndata:\"id\":1,\"result\":{}}\r\n\r\n"
                  : "id: e1\ndata:\n\n";
          FakeServer.reply(exchange, 200, "text/event-stream", events);
        };
    try (FakeServer server = new FakeServer(polling);
        Child relay = relay(server.url)) {
      assertThat(relay.send(echo(1)).readLine())
          .isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}");
    }
  }

  @Test
  void argumentsAreMirroredInHeadersWhereTheSchemaAsks() throws Exception {
    String schema =
        "{\"type\":\"object\",\"properties\":{\"city\":{\"type\":\"string\",\"x-mcp-header\":\"City\"}}}";
    try (Served served =
            new Served(
                0,
                mcp ->
                    mcp.tool(
                        "where",
                        schema,
                        (arguments, context) -> context.header("Mcp-Param-City"),
                        t -> t.description("Where").readOnly()));
        Child relay = relay(served.url)) {
      relay.send(Rpc.request(1, "tools/list", "{" + STATELESS_META + "}")).readLine();
      relay.send(
          Rpc.request(
              2,
              "tools/call",
              "{\"name\":\"where\",\"arguments\":{\"city\":\"上海\"}," + STATELESS_META + "}"));
      assertThat(relay.readLine()).contains("=?base64?5LiK5rW3?=");
    }
  }
}
