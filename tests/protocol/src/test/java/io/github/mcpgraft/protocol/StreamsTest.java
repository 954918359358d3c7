package io.github.mcpgraft.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.protocol.ShopServer.Mount;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Streams end with their clients and with their server. */
class StreamsTest {
  private static final int STREAMS = 200;

  @ParameterizedTest
  @EnumSource(names = {"LISTENER", "TOMCAT"})
  void streamsHoldNoThreadAreCappedAndFreeTheirPlacesWhenDropped(Mount mount) throws Exception {
    try (ShopServer shop =
        new ShopServer(
            mount, server -> server.maxStreams(STREAMS).heartbeat(Duration.ofMillis(500)))) {
      int threads = Thread.activeCount();
      for (int wave = 0; wave < 2; wave++) {
        List<HttpReply> open = new ArrayList<>();
        while (open.size() < STREAMS) {
          Http client = open.size() % 2 == 0 ? shop.sse : ProxiesTest.joined(shop.streamable);
          open.add(Wait.forValue("a free place", () -> openStream(client)));
        }
        assertThat(open.get(1).nextEvent()).as("a heartbeat").containsOnlyKeys("");
        assertThat(Thread.activeCount()).isLessThan(threads + STREAMS / 4);
        assertThat(shop.sse.get().body()).contains("maxStreams");
        open.forEach(HttpReply::close);
      }
    }
  }

  private static HttpReply openStream(Http client) {
    HttpReply reply = client.get();
    return reply.isEventStream() ? reply : null;
  }

  @ParameterizedTest
  @EnumSource(names = {"LISTENER", "TOMCAT"})
  void closingEndsIdleStreamsFirstAndLetsARunningCallFinish(Mount mount) throws Exception {
    CountDownLatch running = new CountDownLatch(1);
    CompletableFuture<String> result = new CompletableFuture<>();
    try (ShopServer shop =
            new ShopServer(
                mount,
                server ->
                    server
                        .shutdownGrace(Wait.PATIENCE)
                        .tool(
                            "slow",
                            "{\"type\":\"object\"}",
                            (arguments, context) -> {
                              running.countDown();
                              return result.get();
                            },
                            t -> t.description("Waits").readOnly()));
        HttpReply idle = ProxiesTest.joined(shop.streamable).get();
        HttpReply carrying = shop.sse.get()) {
      shop.sse.at(carrying.nextEvent().get("data")).call("slow", "{}");
      running.await();
      CompletableFuture<Void> closed = CompletableFuture.runAsync(shop.server::close);
      assertThat(idle.body()).doesNotContain("data:");
      assertThat(closed).isNotDone();
      result.complete("finished");
      assertThat(carrying.text()).isEqualTo("finished");
      assertThat(carrying.body()).doesNotContain("data:");
      closed.get();
    }
  }
}
