package io.github.mcpgraft.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.Catalogue;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What single settings and changes to the catalogue do, seen from a client. */
class SettingsTest {
  public static class Tools {
    @Tool(description = "-", asks = true)
    public boolean asking(McpContext context) {
      return context.ask(Question.yesOrNo("Sure?"));
    }

    @Tool(description = "-", readOnly = true, task = true)
    public String slow() {
      return "done";
    }
  }

  public static class Prompts {
    @McpPrompt
    public String greeting() {
      return "Say hello.";
    }
  }

  private static Served serve(Consumer<McpServer.Builder> settings) {
    return new Served(
        transport -> {
          McpServer.Builder builder = McpServer.sync(transport).tools(new Tools());
          settings.accept(builder);
          return builder;
        });
  }

  @Test
  void aResourceIsAddedWithItsCacheTimeAndRemoved() {
    try (Served served = serve(b -> {})) {
      Catalogue catalogue = served.server.catalogue();
      catalogue.addResource(
          "hours",
          "shop://hours",
          (arguments, context) -> "9 to 5",
          r -> r.cacheFor(Duration.ofMinutes(2)));
      JsonObject read = served.request("resources/read", "{'uri':'shop://hours'}");
      assertThat(read.getArray("contents").getObject(0)).containsEntry("text", "9 to 5");
      assertThat(read.getInt("ttlMs")).isEqualTo(120_000);

      assertThat(catalogue.removeResource("shop://hours")).isTrue();
      assertThat(catalogue.removeResource("shop://hours")).isFalse();
      assertThat(served.request("resources/read", "{'uri':'shop://hours'}"))
          .containsKey("code")
          .doesNotContainKey("contents");
    }
  }

  @Test
  void promptsAreAddedAndAnOptionalArgumentMayBeLeftOut() {
    try (Served served = serve(b -> {})) {
      served.server.catalogue().addPrompts(new Prompts());
      served
          .server
          .catalogue()
          .addPrompt(
              "letter",
              (arguments, context) -> arguments.get("to") + "/" + arguments.get("tone"),
              p -> p.argument("to", "Whom").optionalArgument("tone", "How"));

      assertThat(prompt(served, "greeting", "{}")).contains("Say hello.");
      assertThat(prompt(served, "letter", "{'to':'Ann'}")).contains("Ann/null");
      assertThat(prompt(served, "letter", "{'to':'Ann','tone':'warm'}")).contains("Ann/warm");
      assertThat(prompt(served, "letter", "{'tone':'warm'}")).contains("'code':-32602");
    }
  }

  private static String prompt(Served served, String name, String arguments) {
    return Served.written(
        served.request("prompts/get", "{'name':'" + name + "','arguments':" + arguments + "}"));
  }

  @Test
  void aRefusedAdditionKeepsNeitherItsCheckNorItsCompleter() {
    try (Served served = serve(b -> {})) {
      WeakReference<Object> captured = addedInVain(served.server.catalogue());
      Wait.until(
          "what they captured to be collected",
          () -> {
            System.gc();
            return captured.get() == null;
          });
      assertThat(served.call("asking")).containsEntry("resultType", "input_required");
    }
  }

  private static WeakReference<Object> addedInVain(Catalogue catalogue) {
    Object captured = new Object();
    assertThatThrownBy(
            () ->
                catalogue.addTool(
                    "asking",
                    Served.NO_ARGUMENTS,
                    (arguments, context) -> "",
                    t -> t.allowIf(captured::equals)))
        .hasMessageContaining("asking");
    assertThatThrownBy(
            () ->
                catalogue.addPrompt(
                    "letter",
                    (arguments, context) -> "",
                    p ->
                        p.maxConcurrent(0)
                            .argument("to", "Whom")
                            .completer(
                                "to",
                                (typed, others, context) ->
                                    Collections.singleton(captured.toString()))))
        .hasMessageContaining("letter: maxConcurrent must be at least 1");
    return new WeakReference<>(captured);
  }

  @Test
  void anAnswerAfterTheTimeoutIsNotTaken() throws InterruptedException {
    try (Served served = serve(b -> b.answerTimeout(Duration.ofMillis(50)))) {
      JsonObject asked = served.call("asking");
      Thread.sleep(100);
      assertThat(served.answer("asking", asked, "{'action':'accept'}").getString("message"))
          .contains("expired");
    }
  }

  @ParameterizedTest
  @CsvSource({"600000, 1", "20, 0"})
  void aConfirmationCountsOnlyUntilItExpires(long expiryMillis, int expectedRuns)
      throws InterruptedException {
    AtomicInteger runs = new AtomicInteger();
    try (Served served =
        serve(
            b ->
                b.allowWrites("anonymous")
                    .confirmationExpiry(Duration.ofMillis(expiryMillis))
                    .tool(
                        "wipe",
                        Served.NO_ARGUMENTS,
                        (arguments, context) -> runs.incrementAndGet(),
                        ToolBuilder::destructive))) {
      JsonObject asked = served.call("wipe");
      Thread.sleep(100);
      JsonObject result =
          served.request(
              "tools/call",
              String.format(
                  "{'name':'wipe','requestState':'%s',"
                      + "'inputResponses':{'%s':{'action':'accept','content':{'confirm':true}}}}",
                  asked.getString("requestState"),
                  asked.getObject("inputRequests").keySet().iterator().next()));

      assertThat(runs).hasValue(expectedRuns);
      assertThat(result.has("inputRequests")).isEqualTo(expectedRuns == 0);
    }
  }

  @Test
  void aTaskTellsHowLongItIsKept() {
    try (Served served = serve(b -> b.keepTasks(Duration.ofDays(2)))) {
      assertThat(Duration.ofMillis(served.call("slow").getLong("ttlMs")).toHours()).isEqualTo(48);
    }
  }

  @Test
  void readOnlyModeIsReportedAndStopsWrites() {
    try (Served served =
        serve(
            b ->
                b.allowWrites("anonymous")
                    .tool(
                        "save",
                        Served.NO_ARGUMENTS,
                        (arguments, context) -> "saved",
                        ToolBuilder::writes))) {
      assertThat(served.server.controls().isReadOnly()).isFalse();
      assertThat(Rpc.text(served.call("save"))).isEqualTo("saved");
      served.server.controls().readOnly(true);
      assertThat(served.server.controls().isReadOnly()).isTrue();
      assertThat(Served.written(served.call("save"))).contains("read-only");
    }
  }

  @Test
  void aLargeBodyIsRefusedWhileAnotherHoldsTheMemory() {
    CompletableFuture<String> release = new CompletableFuture<>();
    String large =
        "{'name':'hold','arguments':{'text':'"
            + String.join("", Collections.nCopies(100_000, "a"))
            + "'}}";
    try (Served served =
        serve(
            b ->
                b.maxBodyBytes(110_000)
                    .maxMemoryBytes(290_000)
                    .tool(
                        "hold",
                        Served.NO_ARGUMENTS,
                        (arguments, context) -> release,
                        ToolBuilder::readOnly))) {
      CompletableFuture<?>[] calls = new CompletableFuture<?>[3];
      try {
        for (int i = 0; i < calls.length; i++) {
          calls[i] =
              CompletableFuture.supplyAsync(
                  () -> served.send("tools/call", large).body(), task -> new Thread(task).start());
        }
        Wait.until("one to be refused", CompletableFuture.anyOf(calls)::isDone);
        assertThat(CompletableFuture.anyOf(calls).join().toString()).contains("busy");
      } finally {
        release.complete("released");
      }
    }
  }

  @Test
  void aCancelledStageKeepsItsPermitWhileItsWorkGoesOn() throws Exception {
    CompletableFuture<String> write = new CompletableFuture<>();
    CountDownLatch cancelled = new CountDownLatch(1);
    CountDownLatch started = new CountDownLatch(1);
    try (Served served =
        serve(
            b ->
                b.allowWrites("anonymous")
                    .tool(
                        "save",
                        Served.NO_ARGUMENTS,
                        (arguments, context) -> {
                          context.onCancel(cancelled::countDown);
                          started.countDown();
                          return write;
                        },
                        t -> t.writes().maxConcurrent(1).maxQueued(0)))) {
      String session = served.http.post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
      Http client = served.http.header("Mcp-Session-Id", session);
      CompletableFuture<?> first =
          CompletableFuture.runAsync(() -> client.post(Rpc.call(7, "save", "{}")).body());
      Wait.until("the call to start", () -> started.getCount() == 0);
      client.post(
          "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7}}");
      Wait.until("the cancellation", () -> cancelled.getCount() == 0);
      first.get();

      assertThat(Rpc.text(served.call("save"))).startsWith("save is busy");
      write.complete("saved");
      Wait.until("the permit", () -> Rpc.text(served.call("save")).equals("saved"));
    }
  }
}
