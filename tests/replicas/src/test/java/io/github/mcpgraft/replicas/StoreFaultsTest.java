package io.github.mcpgraft.replicas;

import static io.github.mcpgraft.replicas.Stateless.json;
import static io.github.mcpgraft.replicas.Stateless.sayYes;
import static io.github.mcpgraft.replicas.Stateless.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that must happen once, while a real Redis forgets, pauses, fills up and hangs up. */
class StoreFaultsTest {
  private static final String UNREACHABLE = "cannot be reached";

  @TempDir Path folder;
  private final Till till = new Till();
  private Redis redis;
  private Http first;
  private Http second;

  enum Loss {
    RESTART,
    RESTART_FROM_SNAPSHOT,
    FLUSH,
    EVICTION
  }

  private void start(String... settings) throws IOException {
    redis = new Redis(folder, "till", settings);
    first = till.replica(redis.url());
    second = till.replica(redis.url());
    Wait.until(
        "both replicas listen", () -> redis.run("PUBSUB NUMSUB till:v1:2:intact").endsWith("\n2"));
  }

  @AfterEach
  void stop() {
    till.close();
    if (redis != null) {
      redis.close();
    }
  }

  /** The answer once the replica reaches the store. */
  private static String call(Http replica, String tool, String amount) {
    return Wait.forValue(
        "the store",
        () -> {
          String text = replica.call(tool, "{\"amount\":" + amount + "}").text();
          return text.contains(UNREACHABLE) ? null : text;
        });
  }

  private static CompletableFuture<String> inBackground(Http replica, String tool, String amount) {
    return CompletableFuture.supplyAsync(
        () -> replica.call(tool, "{\"amount\":" + amount + "}").text(),
        task -> new Thread(task).start());
  }

  /** The ids of the replicas' connections of one type. */
  private List<String> clients(String type) {
    return Arrays.stream(redis.run("CLIENT LIST TYPE " + type).split("\n"))
        .filter(line -> line.contains("user=service"))
        .map(line -> line.split(" ")[0])
        .collect(Collectors.toList());
  }

  private void cause(Loss loss) {
    if (loss == Loss.FLUSH) {
      redis.run("FLUSHDB");
    } else if (loss == Loss.EVICTION) {
      // This policy takes the keys that end soonest: ours, then the ballast, and not the marker.
      redis.run("SETRANGE ballast 30000000 x");
      redis.run("EXPIRE ballast 100000");
      redis.run("CONFIG SET maxmemory-policy volatile-ttl maxmemory-samples 64 maxmemory 20mb");
      Wait.until("the eviction", () -> redis.run("EXISTS ballast").equals("0"));
      assertThat(redis.run("KEYS *")).contains("intact").doesNotContain(":repeat:");
    } else {
      redis.close();
      redis.start();
    }
  }

  @ParameterizedTest
  @EnumSource
  void nothingRunsAgainThatRedisHasForgotten(Loss loss) throws IOException {
    start();
    JsonObject yes = sayYes(first, "{'name':'refund'}");
    if (loss == Loss.RESTART_FROM_SNAPSHOT) {
      assertThat(redis.run("SAVE")).isEqualTo("OK");
    }
    assertThat(call(first, "pay", "5")).isEqualTo("paid 5");
    assertThat(Rpc.text(send(second, "tools/call", yes))).isEqualTo("paid -1");
    Wait.until("the result is kept", () -> call(second, "pay", "5").endsWith("paid 5"));

    cause(loss);
    for (Http replica : Arrays.asList(second, first, till.replica(redis.url()))) {
      assertThat(call(replica, "pay", "5")).contains("did not run", "lost entries", "again in 3");
      assertThat(send(replica, "tools/call", yes).toString()).doesNotContain("paid");
    }
    assertThat(till.runs).containsExactly("5", "-1");
    Wait.until("a short window has passed", () -> call(first, "tip", "2").equals("paid 2"));
  }

  @Test
  void aReplicaThatStartsRightAfterAFlushLearnsOfItFromTheOthers() throws IOException {
    start();
    assertThat(call(first, "pay", "5")).isEqualTo("paid 5");
    redis.run("FLUSHALL");
    assertThat(call(till.replica(redis.url()), "pay", "5")).contains("did not run");
    assertThat(till.runs).containsExactly("5");
  }

  @Test
  void aCallPastItsDeadlineIsNotRepeatedEvenIfRedisForgetsIt() throws IOException {
    start();
    assertThat(call(first, "tip", "0")).contains("did not finish within");
    redis.run("FLUSHALL");
    // Another call runs once the store can vouch for the window again.
    Wait.until("the window has passed", () -> call(second, "tip", "2").equals("paid 2"));
    assertThat(call(second, "tip", "0")).contains("may still be running");
    assertThat(till.runs).containsExactly("0", "2");
    till.release.complete(null);
    Wait.until("it may run again", () -> call(second, "tip", "0").equals("paid 0"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallThatAPauseKeptFromRunningRunsWhenRetried(boolean onlyWrites) throws IOException {
    start();
    inBackground(first, "pay", "0");
    Wait.until("the first call runs", () -> till.runs.size() == 1);
    CompletableFuture<String> queued = inBackground(first, "pay", "5");
    Wait.until(
        "the second waits",
        () -> till.servers.get(0).controls().usage().stream().anyMatch(row -> row.queued() == 1));
    if (onlyWrites) {
      redis.run("CLIENT PAUSE 100000 WRITE");
    } else {
      redis.signal("STOP");
    }
    till.release.complete(null);
    assertThat(queued.join()).contains("did not run");
    if (onlyWrites) {
      redis.run("CLIENT UNPAUSE");
    } else {
      redis.signal("CONT");
    }
    assertThat(call(second, "pay", "5")).isEqualTo("paid 5");
    Wait.until("the first result is kept", () -> call(second, "pay", "0").endsWith("paid 0"));
    assertThat(till.runs).containsExactly("0", "5");
  }

  @Test
  void equalNumbersAreOneCallAndOneYesIsOneWrite() throws IOException {
    start();
    assertThat(call(first, "pay", "10.50")).isEqualTo("paid 10.50");
    for (String spelling : Arrays.asList("10.5", "1.05e1", "\"10.500\"")) {
      assertThat(call(second, "pay", spelling)).startsWith("An identical call");
    }
    JsonObject yes = sayYes(first, "{'name':'refund'}");
    assertThat(Rpc.text(send(first, "tools/call", yes))).isEqualTo("paid -1");
    for (Http replica : Arrays.asList(second, first)) {
      assertThat(Rpc.text(send(replica, "tools/call", yes))).contains("did not run");
    }
    assertThat(till.runs).containsExactly("10.50", "-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "7.50"})
  void aCallThatTheFirstReleaseStoredIsNotRepeated(String amount) throws Exception {
    start();
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    for (String part :
        Arrays.asList("anonymous", "anonymous", "pay", "{\"amount\":" + amount + "}")) {
      digest.update(ByteBuffer.allocate(8).putLong(part.length()).array());
      digest.update(part.getBytes(UTF_8));
    }
    String key = String.format("till:v1:2:repeat:%064x", new BigInteger(1, digest.digest()));
    String runId = String.join("", Collections.nCopies(40, "0"));
    redis.run("SET " + key + " '" + runId + "\"started\"' EX 1000");
    assertThat(call(first, "pay", amount)).contains("may still be running");
    redis.run("SET " + key + " '" + runId + "{\"text\":\"paid before\"}' EX 1000");
    assertThat(call(first, "pay", amount)).endsWith("paid before");
    assertThat(till.runs).isEmpty();
  }

  @Test
  void aFullRedisFailsOnlyWhatNeedsNewRoom() throws IOException {
    start();
    try (HttpReply stream = first.at("/sse").get()) {
      Http posts = second.at(stream.nextEvent().get("data"));
      JsonObject task = json("{'name':'settle','arguments':{'amount':0}}");
      String id = send(first, "tools/call", task).getObject("result").getString("taskId");
      final List<String> listening = clients("pubsub");
      final List<String> commanding = clients("normal");
      redis.run("CONFIG SET maxmemory 1");

      assertThat(call(first, "pay", "5")).contains("did not run", "is full");
      assertThat(Rpc.text(send(first, "tools/call", task)))
          .contains("did not run, since its result could not be kept", "is full");
      till.release.complete(null);
      Wait.until(
          "the running task keeps its result",
          () ->
              send(second, "tasks/get", json("{'taskId':'" + id + "'}"))
                  .toString()
                  .contains("paid 0"));
      posts.post(Rpc.call(1, "settle", "{\"amount\":3}"));
      assertThat(stream.nextEvent().get("data")).contains("paid 3");
      assertThat(clients("pubsub")).isEqualTo(listening);
      assertThat(clients("normal")).isEqualTo(commanding);
    }
    redis.run("CONFIG SET maxmemory 0");
    assertThat(call(first, "pay", "5")).isEqualTo("paid 5");
    assertThat(till.runs).containsExactly("0", "3", "5");
  }

  @Test
  void idleLinksAreKeptAliveAndEachOutlastsTheOther() throws Exception {
    start("timeout 3");
    final List<String> listening = clients("pubsub");
    List<String> commanding = clients("normal");
    Thread.sleep(5000);
    assertThat(clients("normal")).hasSize(2).isEqualTo(commanding);
    redis.run("CLIENT KILL TYPE normal USER service");
    assertThat(call(first, "pay", "5")).isEqualTo("paid 5");
    assertThat(clients("pubsub")).isEqualTo(listening);
  }

  @Test
  void aLoneWordBeforeTheHostIsThePassword() throws IOException {
    redis = new Redis(folder, "till", "requirepass sample-password");
    Http replica = till.replica("redis://sample-password@127.0.0.1:" + redis.port);
    assertThat(call(replica, "pay", "5")).isEqualTo("paid 5");
  }

  @Test
  void aRedisWithoutInfoIsNamedAsTheCause() throws IOException {
    redis = new Redis(folder, "ledger");
    redis.run("ACL SETUSER service -info");
    try (Child replica = Jvm.main(Ledger.class, 0).options("-Dstore=" + redis.url()).start()) {
      assertThat(replica.awaitOutput("is down: INFO.*\n")).contains("Allow it", "its own name");
    }
  }
}
