package io.github.mcpgraft.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One caller's writes run once, and are told the truth, while the others are served. */
@EnabledOnOs(OS.LINUX)
class WritesTest {
  private static final String OBJECT = "{\"type\":\"object\"}";
  private static final String EXPORT =
      "{\"name\":\"export\",\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\","
          + "\"io.modelcontextprotocol/clientCapabilities\":"
          + "{\"extensions\":{\"io.modelcontextprotocol/tasks\":{}}}}}";

  /** Writes that count their runs. */
  public static final class Counted implements Setup {
    private final AtomicInteger runs = new AtomicInteger();

    @Override
    public void configure(McpServer.Builder server, Path folder) {
      if (System.getProperty("store") != null) {
        server.sharedStore(System.getProperty("store"));
      }
      server
          .rateLimit(1_000_000)
          .allowWrites("greedy", "quiet")
          .tool("runs", OBJECT, (arguments, context) -> runs.get(), t -> t.readOnly())
          .tool(
              "pay",
              OBJECT,
              (arguments, context) -> {
                runs.incrementAndGet();
                Host.awaitRelease();
                return "paid";
              },
              t -> t.writes().timeout(Duration.ofMillis(100)).runOnceWithin(Duration.ofMillis(50)))
          .tool(
              "export",
              OBJECT,
              (arguments, context) ->
                  runs.incrementAndGet() + new String(new char[90_000]).replace('\0', 'x'),
              t -> t.writes().task());
    }
  }

  private static String export(Http client) {
    return client
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", "tools/call")
        .header("Mcp-Name", "export")
        .post(Rpc.request(1, "tools/call", EXPORT))
        .body();
  }

  @ParameterizedTest
  @EnumSource
  void retriesPastTheDeadlineWhileRedisFillsUpAndForgets(Mount mount, @TempDir Path folder) {
    int port = Ports.free();
    String program = Outside.program("redis-server");
    try (Child redis =
            Child.start(program, "--bind", "127.0.0.1", "--port", port, "--dir", folder)
                .awaitPort(port);
        Scene scene =
            new Scene(mount, folder, Counted.class, "-Dstore=redis://127.0.0.1:" + port)) {
      Wait.until(
          "the first call to pass its deadline",
          () -> scene.greedy.call("pay", "{\"amount\":10.5}").text().contains("did not finish"));
      scene.endureRepeated(
          "retries while Redis fails",
          () -> {
            for (String fault :
                new String[] {
                  "PING",
                  "CONFIG SET maxmemory 1",
                  "CONFIG SET maxmemory 0",
                  "CLIENT KILL TYPE normal",
                  "FLUSHALL"
                }) {
              Child.start(Outside.program("redis-cli"), "-p", port).send(fault).finish();
              assertThat(Crowd.atOnce(8, () -> scene.greedy.call("pay", "{\"amount\":10.50}")))
                  .allMatch(reply -> reply.contains("did not run"));
            }
          });
      assertThat(scene.quiet.call("runs", "{}").text()).isEqualTo("1");
      scene.release();
    }
  }

  @ParameterizedTest
  @EnumSource
  void tasksUntilTheirResultsFindNoRoom(Mount mount, @TempDir Path folder) {
    AtomicInteger accepted = new AtomicInteger();
    try (Scene scene = new Scene(mount, folder, Counted.class)) {
      scene.endureRepeated(
          "tasks with 90 KB results",
          () -> {
            String reply;
            do {
              reply = export(scene.greedy);
              accepted.addAndGet(reply.contains("taskId") ? 1 : 0);
            } while ((reply.contains("taskId") || reply.contains("is busy"))
                && accepted.get() < 5000);
            assertThat(reply).contains("did not run, since its result could not be kept");
          });
      scene.release();
      assertThat(scene.quiet.call("runs", "{}").text()).isEqualTo(accepted.toString());
      assertThat(export(scene.quiet)).contains("taskId");
    }
  }
}
