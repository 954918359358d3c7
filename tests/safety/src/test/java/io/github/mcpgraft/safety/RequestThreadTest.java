package io.github.mcpgraft.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.catalina.LifecycleException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only the request thread has the user and tenant that the host's filters set. */
class RequestThreadTest {
  private static final int MORE_THAN_MAY_HOLD_A_THREAD = 40;

  public static class Archive {
    final List<String> threads = new CopyOnWriteArrayList<>();

    @Tool(description = "Purge", destructive = true)
    public String purge(int year) {
      threads.add(Thread.currentThread().getName());
      return "purged";
    }

    @Tool(description = "Count", readOnly = true)
    public CompletionStage<String> count() {
      threads.add(Thread.currentThread().getName());
      return CompletableFuture.supplyAsync(
          () -> {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            return "counted";
          });
    }
  }

  private final Archive archive = new Archive();
  private McpServer server;
  private HostApplication host;

  @BeforeEach
  void start(@TempDir Path folder) throws LifecycleException {
    ServletServerTransport transport = new ServletServerTransport();
    server =
        McpServer.sync(transport)
            .allowAnonymous()
            .allowWrites("anonymous")
            .tools(archive)
            .register();
    server.start();
    host = new HostApplication(folder, transport);
  }

  @AfterEach
  void stop() throws LifecycleException {
    host.close();
    server.close();
  }

  @Test
  void aBatchKeepsItsThreadWhileAMembersStageIsPending() {
    String batch = "[" + Rpc.call(1, "count", "{}") + "," + Rpc.call(2, "count", "{}") + "]";
    assertThat(Http.to(host.url("/mcp")).post(batch).body()).containsPattern("counted.*counted");
    assertThat(archive.threads).hasSize(2).allMatch(name -> name.startsWith("http-"));
  }

  @Test
  void aConfirmedCallThatLostItsThreadIsRefusedAndNotMovedToAWorker() {
    Http client = inSession(Http.to(host.url("/mcp")));
    List<HttpReply> calls = new ArrayList<>();
    List<Object> questions = new ArrayList<>();
    for (int i = 0; i < MORE_THAN_MAY_HOLD_A_THREAD; i++) {
      calls.add(client.post(Rpc.call(i, "purge", "{\"year\":" + i + "}")));
      questions.add(calls.get(i).json().get("id"));
    }

    List<String> replies = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      client.post(yes(questions.get(i)));
      replies.add(calls.get(i).text());
      calls.get(i).close();
    }

    assertThat(archive.threads).hasSizeGreaterThan(30).allMatch(name -> name.startsWith("http-"));
    assertThat(replies)
        .filteredOn(reply -> !reply.equals("purged"))
        .isNotEmpty()
        .hasSize(calls.size() - archive.threads.size())
        .allMatch(reply -> reply.contains("did not run"));
  }

  private static Http inSession(Http client) {
    String initialize =
        Rpc.initialize("2025-11-25")
            .replace("\"capabilities\":{}", "\"capabilities\":{\"elicitation\":{}}");
    return client.header("Mcp-Session-Id", client.post(initialize).header("Mcp-Session-Id"));
  }

  private static String yes(Object question) {
    return "{\"jsonrpc\":\"2.0\",\"id\":"
        + JsonWriter.string(question)
        + ",\"result\":{\"action\":\"accept\",\"content\":{\"confirm\":true}}}";
  }
}
