package io.github.mcpgraft.protocol;

import static io.github.mcpgraft.protocol.Served.NO_ARGUMENTS;
import static io.github.mcpgraft.protocol.Served.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.Content;
import io.github.mcpgraft.JsonRpcException;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolHandler;
import io.github.mcpgraft.ToolResult;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a tool can learn, say and return. */
class ContextTest {
  private static Served serving(ToolHandler handler) {
    return new Served(
        transport ->
            McpServer.sync(transport).tool("t", NO_ARGUMENTS, handler, t -> t.description("-")));
  }

  @Test
  void eachCallSeesItsOwnRequest() {
    String parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    try (Served served =
        serving(
            (none, call) ->
                call.caller().name()
                    + " "
                    + call.header("x-TENANT")
                    + " "
                    + call.header("no such")
                    + " "
                    + call.trace())) {
      served.http = served.http.header("X-Tenant", "a").header("traceparent", parent);
      assertThat(Rpc.text(served.call("t")))
          .isEqualTo("anonymous a null {traceparent=" + parent + "}");
      served.http = served.http.header("X-Tenant", "b").header("traceparent", null);
      assertThat(Rpc.text(served.call("t"))).isEqualTo("anonymous b null {}");
    }
  }

  @Test
  void progressAndLogsLoseTheirSecrets() {
    ToolHandler careless =
        (none, context) -> {
          context.log(McpContext.Level.WARNING, "using pwd=hunter2");
          context.progress(1, 0, "at ftp://ann:hunter2@files");
          return "done";
        };
    try (Served served = serving(careless);
        HttpReply reply =
            served.send(
                "tools/call",
                "{'name':'t','_meta':{'progressToken':5,'io.modelcontextprotocol/logLevel':'info'}}")) {
      assertThat(reply.json().getObject("params").getString("data"))
          .isEqualTo("using pwd=[withheld: secret]");
      assertThat(reply.json().getObject("params").getString("message"))
          .isEqualTo("at ftp://ann:[withheld: password]@files");
    }
  }

  @Test
  void progressAndLogsGoAheadOfTheResultIfWanted() {
    ToolHandler chatty =
        (none, context) -> {
          context.log(McpContext.Level.DEBUG, "unwanted");
          context.log(McpContext.Level.WARNING, "two\nlines \ud800");
          context.progress(Double.NaN, 0, null);
          context.progress(0.5, 0, null);
          return "done";
        };
    try (Served served = serving(chatty);
        HttpReply reply =
            served.send(
                "tools/call",
                "{'name':'t','_meta':{'progressToken':5,'io.modelcontextprotocol/logLevel':'info'}}")) {
      assertThat(reply.json().getObject("params").getString("data")).startsWith("two\nlines ");
      assertThat(written(reply.json().get("params")))
          .isEqualTo("{'progressToken':5,'progress':0.5}");
      assertThat(reply.text()).isEqualTo("done");
      assertThat(served.send("tools/call", "{'name':'t'}").isEventStream()).isFalse();
    }
  }

  @Test
  void aDeadlineSetsTheFlagAndRunsTheCallback() throws Exception {
    CompletableFuture<Boolean> flag = new CompletableFuture<>();
    ToolHandler stuck =
        (none, context) -> {
          context.onCancel(() -> flag.complete(context.isCancelled()));
          return flag;
        };
    try (Served served =
        new Served(
            transport ->
                McpServer.sync(transport)
                    .tool(
                        "t",
                        NO_ARGUMENTS,
                        stuck,
                        t -> t.description("-").timeout(Duration.ofMillis(200))))) {
      assertThat(served.call("t")).containsEntry("isError", true);
      assertThat(flag.get()).isTrue();
    }
  }

  @Test
  void aContextThatOutlivesItsCallIsHarmless() throws Exception {
    CompletableFuture<McpContext> kept = new CompletableFuture<>();
    try (Served served = serving((none, context) -> kept.complete(context))) {
      served.call("t");
      kept.get().progress(1, 2, null);
      assertThat(kept.get().isCancelled()).isTrue();
      assertThatThrownBy(kept.get()::caller).hasMessageContaining("has ended");
    }
  }

  @Test
  void anAsyncServerRunsToolsAsTasksInsideItsHooks() {
    CompletableFuture<String> later = new CompletableFuture<>();
    AtomicInteger entries = new AtomicInteger();
    try (Served served =
        new Served(
            transport ->
                McpServer.async(transport)
                    .aroundCall(
                        invocation -> {
                          entries.incrementAndGet();
                          invocation.proceed();
                        })
                    .tool("slow", NO_ARGUMENTS, (none, context) -> later, t -> t.description("-"))
                    .tool(
                        "quick",
                        NO_ARGUMENTS,
                        (none, context) -> "now",
                        t -> t.description("-").noTask()))) {
      String task = "{'taskId':'" + served.call("slow").getString("taskId") + "'}";
      assertThat(served.request("tasks/get", task)).containsEntry("status", "working");
      later.complete("at last");
      JsonObject result =
          Wait.forValue("the result", () -> served.request("tasks/get", task).getObject("result"));
      assertThat(Rpc.text(result)).isEqualTo("at last");
      assertThat(entries).hasValue(2);
      assertThat(Rpc.text(served.call("quick"))).isEqualTo("now");
    }
  }

  @Test
  void aResultCanHoldFilesStructureAndMeta(@TempDir Path directory) throws IOException {
    Path file = Files.write(directory.resolve("a b.txt"), new byte[] {1, 2});
    try (Served served =
        serving(
            (none, context) ->
                ToolResult.of(Content.file(file))
                    .structured(Collections.singletonMap("n", 1))
                    .meta("page", 2))) {
      JsonObject result = served.call("t");
      assertThat(written(result.get("content")))
          .isEqualTo(
              "[{'type':'resource','resource':{'uri':'file:///a%20b.txt','mimeType':'text/plain','blob':'AQI='}}]");
      assertThat(written(result.get("structuredContent"))).isEqualTo("{'n':1}");
      assertThat(result.getObject("_meta")).containsEntry("page", 2);
    }
  }

  @Test
  void structureAndMetaKeepSecretsAsAnyResultDoes() {
    Map<String, Object> row = Collections.singletonMap("password", "never shown");
    try (Served served =
        serving(
            (none, context) -> ToolResult.of().structured(row).meta("order", new Shop.Order()))) {
      assertThat(written(served.call("t"))).contains("已发货").doesNotContain("never shown");
    }
  }

  @Test
  void aToolCanAnswerWithAJsonRpcError() {
    ToolHandler refusing =
        (none, context) -> {
          throw new JsonRpcException(4001, "No such shop.");
        };
    try (Served served = serving(refusing)) {
      assertThat(written(served.call("t"))).isEqualTo("{'code':4001,'message':'No such shop.'}");
    }
  }
}
