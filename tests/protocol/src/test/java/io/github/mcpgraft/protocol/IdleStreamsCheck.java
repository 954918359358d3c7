package io.github.mcpgraft.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.protocol.ShopServer.Mount;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Too slow for every build, so it is not named as a test: {@code tests/protocol/idle-streams} runs
 * it.
 */
class IdleStreamsCheck {
  private static final int STREAMS = 5000;
  private static final int MOST_KB_EACH = 40;

  @Test
  void aStreamInTomcatBehindNginxWorksAfterSixIdleMinutes(@TempDir Path directory)
      throws Exception {
    try (ShopServer shop = new ShopServer(Mount.TOMCAT, server -> server.publicPrefix("/gw"));
        Nginx proxy = new Nginx(directory, shop.port);
        HttpReply stream = proxy.at("/shop/ai/sse").get()) {
      Http posts = proxy.at("/").at(stream.nextEvent().get("data"));
      TimeUnit.MINUTES.sleep(6);
      assertThat(ProxiesTest.callThrough(stream, posts)).isEqualTo("42");
    }
  }

  @Test
  void thousandsOfStreamsAreSmallAndLeaveNothingBehind() throws IOException {
    if (!new File("/proc/self/status").exists()) {
      Outside.missing("Measuring a process needs /proc.");
    }
    // The heap is touched in advance, so that growth in resident memory is what streams hold.
    try (Child server =
        Jvm.main(ShopServer.class, Mount.LISTENER)
            .options("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch")
            .start()) {
      Http sse = Http.to(server.awaitOutput("Serving (\\S+)"));
      sse.at("/mcp").call("recount", "{}");
      long memory = status(server, "VmRSS");
      long threads = status(server, "Threads");
      int sockets = descriptors(server);
      for (int wave = 1; wave <= 3; wave++) {
        List<HttpReply> open = new ArrayList<>();
        while (open.size() < STREAMS) {
          open.add((open.size() % 2 == 0 ? sse : ProxiesTest.joined(sse.at("/mcp"))).get());
        }
        double each = (status(server, "VmRSS") - memory) / (double) STREAMS;
        System.out.printf(
            "Wave %d: %.1f KB a stream, %d threads (%d before)%n",
            wave, each, status(server, "Threads"), threads);
        assertThat(open.stream().filter(reply -> !reply.isEventStream()).findFirst()).isEmpty();
        // Were anything left behind, the later waves would add to the first.
        assertThat(each).isLessThan(MOST_KB_EACH);
        assertThat(status(server, "Threads")).isLessThan(threads + 10);
        open.forEach(HttpReply::close);
        Wait.until("the sockets have closed", () -> descriptors(server) <= sockets);
      }
    }
  }

  private static int descriptors(Child process) {
    return new File("/proc/" + process.pid() + "/fd").list().length;
  }

  private static long status(Child process, String name) throws IOException {
    return Files.readAllLines(Paths.get("/proc/" + process.pid() + "/status")).stream()
        .filter(line -> line.startsWith(name + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
