package io.github.mcpgraft.safety;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Logged;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTest {
  static final String TRACE_ID = "0123456789abcdef0123456789abcdef";
  static final String TRACE_PARENT = "00-" + TRACE_ID + "-00000000000000aa-01";

  @TempDir Path folder;

  private static List<JsonObject> records(Path... files) throws IOException {
    List<JsonObject> records = new ArrayList<>();
    for (Path file : files) {
      Files.readAllLines(file).forEach(line -> records.add(Rpc.parse(line)));
    }
    return records;
  }

  /** How many calls these records account for. */
  private static int accounted(List<JsonObject> records) {
    return records.stream().mapToInt(record -> record.getInt("omitted", 1)).sum();
  }

  @Test
  void everyCallAndRefusalHasOneRecordInTheFileAndTheLoggerAlike() throws IOException {
    Path file = folder.resolve("logs/audit.jsonl");
    Shop shop = new Shop();
    try (Logged log = new Logged("mcpgraft.audit");
        Served served =
            new Served(
                shop,
                server ->
                    server
                        .auditFile(file)
                        .auditToLogger()
                        .allowWrites("alice")
                        .readOnlyTools(shop, "signIn")
                        .tool("close", shop, "close", t -> t.writes().recordReason()))) {
      Http session =
          served.alice.header(
              "Mcp-Session-Id",
              served.alice.post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id"));
      session
          .header("traceparent", TRACE_PARENT)
          .call("close", "{\"orderNo\":17,\"reason\":\"顾客要求\"}");
      served.bob.call("close", "{\"orderNo\":\"18\"}");
      served.bob.call("signIn", "{\"user\":\"bob\",\"password\":\"hunter2\"}");
      served.bob.call("signIn", "{\"user\":\"bob\",\"password\":[\"hunter2\", 1]}");
      served.bob.call("nothing", "{}");
      served.server.close();

      List<JsonObject> records = records(file);
      assertThat(records)
          .extracting(record -> record.getString("outcome"))
          .containsExactly("ok", "denied", "failed", "invalid", "unknown");
      assertThat(records.get(0))
          .containsKeys("time", "argumentsHash", "durationMicros")
          .containsAllEntriesOf(
              Rpc.parse(
                  "{\"version\":1,\"name\":\"close\",\"caller\":\"alice\",\"address\":\"127.0.0.1\",\"client\":\"suite\","
                      + "\"arguments\":{\"orderNo\":\"17\"},\"reason\":\"顾客要求\",\"resultBytes\":9,\"excerpt\":\"closed 17\","
                      + "\"traceId\":\""
                      + TRACE_ID
                      + "\"}"));
      assertThat(records.toString()).doesNotContain("hunter2");
      assertThat(log.lines).isEqualTo(Files.readAllLines(file));
    }
  }

  @Test
  void rotationKeepsEveryRecordWhole() throws IOException {
    try (Served served =
        new Served(server -> server.auditFile(folder.resolve("audit"), 2000, 100))) {
      IntStream.range(0, 50).forEach(i -> Served.whoIs(served.alice));
    }
    try (Stream<Path> listing = Files.list(folder)) {
      Path[] files = listing.toArray(Path[]::new);
      assertThat(files).hasSizeGreaterThan(5).allMatch(file -> file.toFile().length() <= 2000);
      assertThat(records(files)).hasSize(50);
    }
  }

  @Test
  void aCallIsRecordedThoughItsClientHasGoneOrItNeverEnds() throws IOException {
    Path file = folder.resolve("audit");
    try (Served served =
        new Served(server -> server.auditFile(file).shutdownGrace(Duration.ofMillis(100)))) {
      byte[] call = Rpc.call(1, "hold", "{}").getBytes(UTF_8);
      try (Socket client =
          served.alice.header("Content-Length", String.valueOf(call.length)).open("POST")) {
        client.getOutputStream().write(call);
        Wait.until("the call to start", () -> served.shop.held.get() == 1);
      }
      served.server.close();
      assertThat(records(file))
          .extracting(record -> record.getString("outcome"))
          .containsExactly("abandoned");
    }
  }

  static final class Audited {
    public static void main(String[] args) throws IOException {
      try (Served served =
          new Served(server -> server.auditFile(Paths.get(args[0])).auditBacklogBytes(3000))) {
        System.out.println("port " + served.server.port());
        System.in.read();
      }
    }
  }

  @Test
  void aFullDiskStopsCallsLeavesNoHalfLineAndIsRecoveredFrom() throws IOException {
    Path file = folder.resolve("audit");
    try (Child server = Jvm.main(Audited.class, file).start()) {
      Http alice =
          Http.mcp(Integer.parseInt(server.awaitOutput("port (\\d+)")))
              .header("X-API-Key", Shop.ALICE_KEY);
      // To the process this is a full disk: a write stops short, and the next fails.
      Child.start(Outside.program("prlimit"), "--pid", server.pid(), "--fsize=1000:").finish();
      List<String> replies = new ArrayList<>();
      Stream.generate(() -> Served.whoIs(alice)).limit(20).forEach(replies::add);
      // Calls can outrun the first write that fails, and until then the server is healthy.
      server.awaitOutput("Audit records cannot be written");
      Stream.generate(() -> Served.whoIs(alice)).limit(20).forEach(replies::add);
      assertThat(replies.get(39)).contains("cannot write its audit log", "did not run");
      assertThat(alice.at("/mcp/health").get().status()).isEqualTo(503);

      Child.start(Outside.program("prlimit"), "--pid", server.pid(), "--fsize=unlimited:").finish();
      Wait.until("the server to recover", () -> alice.at("/mcp/health").get().status() == 200);
      server.finish();
      assertThat(records(file))
          .filteredOn(record -> "ok".equals(record.get("outcome")))
          .hasSize(Collections.frequency(replies, "key:alice"));
      assertThat(accounted(records(file))).isEqualTo(40);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStalledSinkStopsCallsOrUnderBestEffortLosesCountedRecords(boolean bestEffort) {
    List<JsonObject> records = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> unstuck = new CompletableFuture<>();
    Consumer<String> sink =
        line -> {
          unstuck.join();
          records.add(Rpc.parse(line));
        };
    try (Served served =
        new Served(
            server ->
                (bestEffort ? server.auditBestEffort() : server)
                    .auditSink(sink)
                    .auditBacklogBytes(3000))) {
      long ran =
          Stream.generate(() -> Served.whoIs(served.alice))
              .limit(40)
              .filter("key:alice"::equals)
              .count();
      long lost = served.server.controls().auditRecordsLost();
      unstuck.complete(null);
      assertThat(lost).isPositive();
      assertThat(ran).isEqualTo(bestEffort ? 40 : 40 - lost);
    }
    assertThat(accounted(records)).isEqualTo(40);
  }

  @Test
  void aSinkThatThrowsIsOfferedTheSameRecordAgain() {
    List<String> offers = new CopyOnWriteArrayList<>();
    try (Served served =
        new Served(
            server ->
                server.auditSink(
                    line -> {
                      offers.add(line);
                      if (offers.size() == 1) {
                        throw new IllegalStateException("the queue is down");
                      }
                    }))) {
      Served.whoIs(served.alice);
      Wait.until("a second offer", () -> offers.size() == 2);
      assertThat(offers.get(1)).isEqualTo(offers.get(0));
    }
  }
}
