package io.github.mcpgraft.replicas;

import static io.github.mcpgraft.replicas.Stateless.json;
import static io.github.mcpgraft.replicas.Stateless.sayYes;
import static io.github.mcpgraft.replicas.Stateless.send;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SharedStoreTest {
  private static Redis redis;
  private static Cluster cluster;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    redis = new Redis(folder, "ledger");
    cluster = Cluster.ofLedgers(folder, "-Dstore=" + redis.url());
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
    if (redis != null) {
      redis.close();
    }
  }

  private static void awaitStore() {
    for (int i = 0; i < Cluster.SIZE; i++) {
      Http replica = cluster.direct(i);
      Wait.forValue("the store", () -> sayYes(replica, "{'name':'erase','arguments':{'entry':0}}"));
    }
  }

  private static JsonObject task(Http server, String method, String id) {
    return send(server, "tasks/" + method, json("{'taskId':'" + id + "'}")).getObject("result");
  }

  private static String startTask(int replica, String label) {
    JsonObject call = json("{'name':'hold','arguments':{'label':'" + label + "'}}");
    String id =
        send(cluster.direct(replica), "tools/call", call).getObject("result").getString("taskId");
    cluster.replica(replica).awaitOutput("holding " + label);
    return id;
  }

  @ParameterizedTest
  @EnumSource(names = {"TYPESCRIPT_1", "PYTHON"})
  void aRealHttpSseClientNeedsNoStickyRouting(RealClient client) {
    JsonObject seen = client.call(cluster.balanced().at("/sse").url(), "book", "{\"entry\":1}");
    assertThat(seen.getArray("tools")).hasSize(5);
    assertThat(Rpc.text(seen)).isEqualTo("booked 1");
  }

  @Test
  void aRateLimitCountsTheCallsToAllReplicas() {
    long served =
        IntStream.range(0, 9)
            .filter(i -> cluster.balanced().call("scarce", "{}").text().equals("served"))
            .count();
    assertThat(served).isEqualTo(4);
  }

  @Test
  void aConfirmationWorksOnceOnAnyReplica() {
    JsonObject yes = sayYes(cluster.direct(0), "{'name':'erase','arguments':{'entry':1}}");
    IntStream.range(0, 9)
        .parallel()
        .forEach(i -> send(cluster.direct(i % 3), "tools/call", json(JsonWriter.string(yes))));
    Wait.until("it has run", () -> !cluster.printed("erased 1").isEmpty());
    assertThat(cluster.printed("erased 1")).hasSize(1);
  }

  @Test
  void aCallIsCancelledAndItsSessionEndedThroughOtherReplicas() {
    String session = cluster.direct(0).post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
    Http[] replicas = new Http[Cluster.SIZE];
    Arrays.setAll(replicas, i -> cluster.direct(i).header("Mcp-Session-Id", session));
    CompletableFuture<HttpReply> call =
        CompletableFuture.supplyAsync(
            () -> replicas[1].post(Rpc.call(7, "hold", "{\"label\":\"call\"}")));
    cluster.replica(1).awaitOutput("holding call");
    replicas[2].post(
        "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7}}");
    cluster.replica(1).awaitOutput("cancelled call");
    assertThat(call.join().body()).doesNotContain("result");
    assertThat(replicas[2].send("DELETE", null).status()).isEqualTo(200);
    assertThat(replicas[0].call("book", "{\"entry\":1}").status()).isEqualTo(404);
  }

  @Test
  void aTaskIsReadAndCancelledThroughOtherReplicas() {
    String id = startTask(0, "shared");
    assertThat(task(cluster.direct(1), "get", id).getString("status")).isEqualTo("working");
    task(cluster.direct(2), "cancel", id);
    cluster.replica(0).awaitOutput("cancelled shared");
    assertThat(task(cluster.direct(1), "get", id).getString("status")).isEqualTo("cancelled");
    for (String key : redis.run("KEYS *").split("\n")) {
      assertThat(key).startsWith("ledger:v1:2:");
      assertThat(redis.run("PTTL '" + key + "'")).as("the expiry of " + key).isNotEqualTo("-1");
    }
  }

  @Test
  void theTaskOfAKilledReplicaFailsAndIsNotRunAgain() {
    String id = startTask(2, "doomed");
    cluster.replica(2).process().destroyForcibly();
    cluster.replica(2).awaitExit();
    assertThat(cluster.balanced().call("book", "{\"entry\":1}").text()).isEqualTo("booked 1");
    cluster.start(2);
    Wait.until(
        "it fails", () -> task(cluster.balanced(), "get", id).getString("status").equals("failed"));
    assertThat(task(cluster.balanced(), "get", id).getString("statusMessage"))
        .contains("has stopped");
    assertThat(cluster.printed("holding doomed")).hasSize(1);
  }

  @Test
  void plainCallsOutliveRedisAndASnapshotRevivesNoConfirmation() {
    JsonObject yes = sayYes(cluster.direct(0), "{'name':'erase','arguments':{'entry':2}}");
    assertThat(redis.run("SAVE")).isEqualTo("OK");
    assertThat(Rpc.text(send(cluster.direct(1), "tools/call", yes))).isEqualTo("erased 2");
    redis.close();
    try {
      expectPlainCallsOnly();
    } finally {
      redis.start();
      awaitStore();
    }
    JsonObject replayed = send(cluster.direct(2), "tools/call", yes).getObject("result");
    assertThat(replayed.getString("resultType")).isEqualTo("input_required");
    assertThat(cluster.printed("erased 2")).hasSize(1);
    assertThat(cluster.replica(0).stderr())
        .contains("is down", "is back")
        .doesNotContain("p%40ss", "p@ss");
  }

  @Test
  void plainCallsOutliveARedisThatHangs() {
    redis.signal("STOP");
    try {
      expectPlainCallsOnly();
    } finally {
      redis.signal("CONT");
      awaitStore();
    }
  }

  private static void expectPlainCallsOnly() {
    String session = cluster.balanced().post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
    for (int i = 0; i < Cluster.SIZE; i++) {
      Http replica = cluster.direct(i);
      assertThat(replica.header("Mcp-Session-Id", session).call("book", "{\"entry\":1}").text())
          .isEqualTo("booked 1");
      assertThat(
              send(replica, "tools/call", json("{'name':'erase','arguments':{'entry':3}}"))
                  .toString())
          .contains("cannot be reached");
      assertThat(replica.at("/sse").get().body()).contains("cannot be reached");
    }
    assertThat(cluster.printed("erased 3")).isEmpty();
  }

  @Test
  void aRollingRestartLosesNoCallAndRunsNoneTwice() throws Exception {
    String session = cluster.balanced().post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
    Http client = cluster.balanced().header("Mcp-Session-Id", session);
    AtomicInteger lastEntry = new AtomicInteger(5_000_000);
    AtomicBoolean restarting = new AtomicBoolean(true);
    List<String> replies = new CopyOnWriteArrayList<>();
    List<Thread> callers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      callers.add(
          new Thread(
              () -> {
                while (restarting.get() && lastEntry.get() < 5_100_000) {
                  int entry = lastEntry.incrementAndGet();
                  HttpReply reply =
                      client.post(Rpc.call(entry, "book", "{\"entry\":" + entry + "}"));
                  replies.add(reply.status() == 200 ? reply.text() : reply.toString());
                }
              }));
    }
    callers.forEach(Thread::start);
    try {
      for (int i = 0; i < Cluster.SIZE; i++) {
        cluster.replica(i).awaitOutput("booked 5\\d{6}");
        cluster.replica(i).terminate().awaitExit();
        cluster.start(i);
        cluster.replica(i).awaitOutput("booked 5\\d{6}");
      }
    } finally {
      restarting.set(false);
      for (Thread caller : callers) {
        caller.join();
      }
    }
    assertThat(replies)
        .hasSize(lastEntry.get() - 5_000_000)
        .allMatch(reply -> reply.startsWith("booked"));
    Wait.until("all runs are printed", () -> cluster.printed("booked 5").size() >= replies.size());
    assertThat(cluster.printed("booked 5")).doesNotHaveDuplicates().hasSameSizeAs(replies);
  }
}
