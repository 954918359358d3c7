package io.github.mcpgraft.neighbours;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Unchecked;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One caller can neither erase the audit history nor use up the others' room in it. */
@EnabledOnOs(OS.LINUX)
class RecordsTest {
  private static final String OBJECT = "{\"type\":\"object\"}";
  private static final String LARGE =
      "{\"text\":\"" + new String(new char[4000]).replace('\0', 'n') + "\"}";

  /** Three files of a megabyte, a tool with a low rate limit, and a sink that can be stalled. */
  public static final class Audited implements Setup {
    @Override
    public void configure(McpServer.Builder server, Path folder) {
      server
          .rateLimit(1_000_000)
          .auditFile(folder.resolve("logs/audit"), 1 << 20, 2)
          .auditBacklogBytes(2 << 20)
          .auditSink(
              line -> {
                if (line.contains("\"stall\":true")) {
                  Unchecked.run(Host::awaitRelease);
                }
              })
          .allowWrites("greedy", "quiet")
          .tool("note", OBJECT, (arguments, context) -> "noted", t -> t.writes())
          .tool(
              "scarce",
              OBJECT,
              (arguments, context) -> "noted",
              t -> t.writes().rateLimit(1, Duration.ofDays(1)));
    }
  }

  /** Makes 800 large calls on four threads. */
  private static void flood(Http client, String tool, AtomicInteger sent) {
    Crowd.atOnce(
        4,
        () -> {
          for (int i = 1; i < 200; i++) {
            client.call(tool, LARGE).body();
          }
          sent.addAndGet(200);
          return client.call(tool, LARGE);
        });
  }

  private static List<JsonObject> records(Path logs) throws IOException {
    List<JsonObject> records = new ArrayList<>();
    try (Stream<Path> files = Files.list(logs)) {
      for (Path file : files.toArray(Path[]::new)) {
        Files.readAllLines(file, UTF_8).forEach(line -> records.add(Rpc.parse(line)));
      }
    }
    return records;
  }

  @ParameterizedTest
  @EnumSource
  void floodsOfRefusalsAndOfRecords(Mount mount, @TempDir Path folder) throws IOException {
    AtomicInteger sent = new AtomicInteger();
    try (Scene scene = new Scene(mount, folder, Audited.class)) {
      assertThat(scene.quiet.call("note", "{\"first\":true}").text()).isEqualTo("noted");
      scene.endureRepeated("4 KB refusals in a loop", () -> flood(scene.greedy, "scarce", sent));

      Wait.until("the records", () -> scene.ask("mcp_audit_backlog_bytes").equals("0"));
      Files.move(folder.resolve("logs"), folder.resolve("history"));
      assertThat(records(folder.resolve("history")).toString()).contains("first=true");

      scene.quiet.call("note", "{\"stall\":true}").text();
      scene.endureRepeated(
          "4 KB calls, with a stalled sink", () -> flood(scene.greedy, "note", sent));
      assertThat(scene.greedy.call("note", "{}").text()).contains("did not run");
      assertThat(scene.quiet.call("note", "{}").text()).isEqualTo("noted");
      scene.release();
    }
    List<JsonObject> records = records(folder.resolve("history"));
    records.addAll(records(folder.resolve("logs")));
    int accounted =
        records.stream()
            .filter(record -> "greedy".equals(record.get("caller")))
            .mapToInt(record -> record.getInt("omitted", 1))
            .sum();
    assertThat(accounted).isEqualTo(sent.get() + 1);
  }
}
