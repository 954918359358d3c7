package io.github.mcpgraft.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;

/** Makes a seeded mix of calls, and checks that each gets its own reply. */
final class MixedCaller implements Callable<Void> {
  /** Calls in a round. Three are a cancellation, a dropped call and malformed JSON. */
  static final int ROUND = 1000;

  private static final int BATCH = 50;
  private static final String PADDING = String.join("", Collections.nCopies(1000, "padding "));
  private static final String STATELESS = "2026-07-28";

  private final int port;
  private final int rounds;
  private final Random random;
  private int lastId;

  MixedCaller(int port, int rounds, long seed) {
    this.port = port;
    this.rounds = rounds;
    this.random = new Random(seed);
  }

  @Override
  public Void call() throws IOException {
    Http server = Http.mcp(port);
    try (Pipeline pipeline = new Pipeline(port)) {
      for (int round = 0; round < rounds; round++) {
        for (int left = ROUND - 3; left > 0; left -= BATCH) {
          batch(pipeline, Math.min(left, BATCH));
        }
        cancelInSession(server);
        dropCall(server);
        assertThat(server.post("{\"jsonrpc\":").body()).contains("-32700");
      }
    }
    return null;
  }

  private void batch(Pipeline pipeline, int size) throws IOException {
    String[] expected = new String[size];
    boolean[] fails = new boolean[size];
    for (int i = 0; i < size; i++) {
      int pick = random.nextInt(1000);
      expected[i] = "k" + Long.toHexString(random.nextLong());
      fails[i] = pick < 90;
      pipeline.post(request(pick, lastId + 1 + i, expected[i]));
    }
    for (int i = 0; i < size; i++) {
      String reply = pipeline.read();
      boolean failed = reply.contains("\"isError\":true") || reply.contains("\"error\":");
      if (!reply.contains("\"id\":" + ++lastId + ",")
          || !reply.contains(expected[i])
          || failed != fails[i]) {
        throw new AssertionError("Call " + lastId + " of " + expected[i] + " got " + reply);
      }
    }
  }

  /** Every kind of reply quotes the word. */
  private static String request(int pick, int id, String word) {
    if (pick < 10) {
      return Rpc.call(id, word, "{}");
    } else if (pick < 50) {
      return Rpc.call(id, "echo", "{\"" + word + "\":1}");
    } else if (pick < 90) {
      return Rpc.call(id, "refuse", Calls.text(word));
    } else if (pick < 100) {
      return Rpc.call(id, "echoLater", "{\"text\":\"" + word + "\",\"millis\":0}");
    } else if (pick < 110) {
      return Calls.withProgress(id, "echoStreamed", Calls.text(word));
    } else if (pick < 115) {
      return Rpc.call(id, "echo", Calls.text(PADDING + word));
    } else if (pick < 200) {
      return Rpc.call(id, "mirror", "{\"value\":{\"rows\":[1.50,{\"é\":\"" + word + "\"}]}}");
    }
    return Rpc.call(id, "echo", Calls.text(word));
  }

  /** Also drops the session's own stream, and abandons the session. */
  private static void cancelInSession(Http server) {
    String id = server.post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
    Http session = server.header("Mcp-Session-Id", id);
    try (HttpReply listening = session.get();
        HttpReply call = session.post(Calls.withProgress(7, "linger", "{}"))) {
      assertThat(listening.isEventStream()).isTrue();
      assertThat(call.json().getString("method")).isEqualTo("notifications/progress");
      session.post(
          "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7}}");
      // The stream must end. In this revision, a result may cross the cancellation.
      assertThat(call.body()).doesNotContain("\"isError\":true");
    }
  }

  /** In the stateless revision, hanging up cancels. */
  private static void dropCall(Http server) {
    String meta =
        "{},'_meta':{'progressToken':1,'io.modelcontextprotocol/clientCapabilities':{},"
            + "'io.modelcontextprotocol/protocolVersion':'"
            + STATELESS
            + "'}";
    try (HttpReply call =
        server
            .header("MCP-Protocol-Version", STATELESS)
            .header("Mcp-Method", "tools/call")
            .header("Mcp-Name", "linger")
            .call("linger", meta.replace('\'', '"'))) {
      assertThat(call.json().getString("method")).isEqualTo("notifications/progress");
    }
  }
}
