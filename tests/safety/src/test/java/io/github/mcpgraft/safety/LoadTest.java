package io.github.mcpgraft.safety;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LoadTest {
  @Test
  void aCallerPastItsRateIsRefusedAndOthersGoOn() {
    try (Served served = new Served(server -> server.rateLimit(2, Duration.ofHours(1)))) {
      assertThat(Stream.generate(() -> Served.whoIs(served.alice)).limit(2))
          .containsOnly("key:alice");
      assertThat(Served.whoIs(served.alice)).contains("rate limit", "did not run", "Try again in");
      assertThat(Served.whoIs(served.bob)).isEqualTo("key:bob");
    }
  }

  @Test
  void aSlowToolQueuesThenRefusesAndOtherToolsGoOn() {
    try (Served served =
        new Served(
            server ->
                server
                    .queueTimeout(Wait.PATIENCE)
                    .configure("hold", t -> t.maxConcurrent(1).maxQueued(1)))) {
      CompletableFuture<String> running = served.hold(served.alice);
      CompletableFuture<String> queued = Served.inBackground(served.alice, "hold");
      Wait.until("a call to queue", () -> served.usage("hold").queued() == 1);
      assertThat(served.bob.call("hold", "{}").text()).startsWith("hold is busy");
      assertThat(Served.whoIs(served.bob)).isEqualTo("key:bob");
      assertThat(served.shop.held).hasValue(1);
      served.shop.release.countDown();
      assertThat(Arrays.asList(running.join(), queued.join())).containsOnly("released");
    }
  }

  @Test
  void aDeadlineAnswersWhileTheMethodGoesOnWithItsPermit() {
    try (Served served =
        new Served(
            server ->
                server.configure(
                    "hold", t -> t.timeout(Duration.ofSeconds(1)).maxConcurrent(1).maxQueued(0)))) {
      assertThat(served.hold(served.alice).join()).isEqualTo("hold did not finish within 1s.");
      assertThat(served.alice.call("hold", "{}").text()).startsWith("hold is busy");
      served.shop.release.countDown();
      Wait.until("the permit to come back", () -> served.usage("hold").running() == 0);
      assertThat(served.shop.changes).containsExactly("cancelled");
    }
  }

  @Test
  void aDeadlineInterruptsOnRequestAndLeavesTheThreadClean() {
    try (Served served =
        new Served(
            server ->
                server.configure("hold", t -> t.timeout(Duration.ofSeconds(1)).interruptible()))) {
      assertThat(served.hold(served.alice).join()).contains("did not finish");
      Wait.until("the method to end", () -> served.usage("hold").running() == 0);
      assertThat(served.shop.changes).containsExactly("interrupted");
      served.shop.release.countDown();
      assertThat(served.alice.call("hold", "{}").text()).isEqualTo("released");
    }
  }

  @Test
  void closingLetsARunningCallFinishAndBeRecorded() {
    List<String> records = new CopyOnWriteArrayList<>();
    try (Served served =
        new Served(server -> server.auditSink(records::add).shutdownGrace(Wait.PATIENCE))) {
      CompletableFuture<String> running = served.hold(served.alice);
      CompletableFuture<Void> closing = CompletableFuture.runAsync(served.server::close);
      Wait.until("the drain to begin", () -> !served.server.controls().isHealthy());
      served.shop.release.countDown();
      closing.join();
      assertThat(running.join()).isEqualTo("released");
      assertThat(records).singleElement().asString().contains("\"outcome\":\"ok\"");
    }
  }

  @Test
  void bodiesThatAreNotJsonOrAreTooLargeGetAClearErrorAndTheNextCallWorks() {
    try (Served served = new Served(server -> server.maxBodyBytes(1000))) {
      byte[] notUtf8 = Rpc.call(1, "attribute", "{\"name\":\"?\"}").getBytes(UTF_8);
      notUtf8[notUtf8.length - "?\"}}}".length()] = (byte) 0xff;
      for (byte[] body : Arrays.asList(notUtf8, new byte[0], "{\"jsonrpc\":".getBytes(UTF_8))) {
        HttpReply reply = served.alice.send("POST", body);
        assertThat(reply.json().getObject("error").getInt("code")).isEqualTo(-32700);
        assertThat(reply.body()).doesNotContain("\tat ", "\ufffd");
      }
      HttpReply large =
          new HttpReply(served.alice.header("Content-Length", "100000000").open("POST"));
      assertThat(large.status()).isEqualTo(413);
      assertThat(large.body()).contains("1000 bytes", "maxBodyBytes");
      assertThat(
              served
                  .alice
                  .header("X-Padding", String.format("%200000d", 1).replace(' ', '0'))
                  .get()
                  .status())
          .isEqualTo(431);
      assertThat(Served.whoIs(served.alice)).isEqualTo("key:alice");
    }
  }
}
