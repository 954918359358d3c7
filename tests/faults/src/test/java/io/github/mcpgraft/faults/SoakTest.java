package io.github.mcpgraft.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.faults.Site.Door;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A short soak by default; {@code tests/soak/run} makes 20 million calls. */
@EnabledOnOs(OS.LINUX)
class SoakTest {
  private static final int CALLS = Integer.getInteger("soak.calls", 40_000);
  private static final int PHASES = 10;
  private static final int WARM_PHASES = 3;
  private static final Door[] CALLERS = {Door.LISTENER, Door.LISTENER, Door.LISTENER, Door.SERVLET};

  @Test
  void everyReplyIsRightAndNothingGrows() throws Exception {
    ExecutorService pool = Executors.newCachedThreadPool();
    // The heap is fixed and touched, so that what grows is native.
    try (Child site =
        Calls.startSite("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC")) {
      Usage warm = null;
      for (int phase = 1; phase <= PHASES; phase++) {
        run(pool, site, phase);
        Usage usage = new Usage(site.pid());
        System.out.printf("%,d calls: %s%n", CALLS / PHASES * phase, usage);
        warm = phase == WARM_PHASES ? usage : warm;
      }
      // A container learns of a dropped stream only at its next heartbeats.
      int descriptors = warm.descriptors;
      Wait.until("descriptors to close", () -> new Usage(site.pid()).descriptors <= descriptors);
      Usage end = new Usage(site.pid());
      System.out.println("at rest: " + end);
      assertThat(end.residentKb).isLessThan(warm.residentKb + 16_000);
      assertThat(end.threads).isLessThan(warm.threads + 10);
      assertThat(site.stderr()).doesNotContain("SEVERE");
    } finally {
      pool.shutdownNow();
    }
  }

  private static void run(ExecutorService pool, Child site, int phase) throws Exception {
    int rounds = CALLS / PHASES / CALLERS.length / MixedCaller.ROUND;
    List<MixedCaller> callers = new ArrayList<>();
    for (Door door : CALLERS) {
      callers.add(new MixedCaller(Calls.port(site, door), rounds, phase * 100L + callers.size()));
    }
    for (Future<Void> caller : pool.invokeAll(callers)) {
      caller.get();
    }
    for (Door door : Door.values()) {
      Http server = Http.mcp(Calls.port(site, door));
      Wait.until("cancelled calls to end", () -> server.call("lingering", "{}").text().equals("0"));
    }
  }

  private static final class Usage {
    final int residentKb;
    final int threads;
    final int descriptors;

    Usage(long pid) throws IOException {
      String status = String.join(" ", Files.readAllLines(Paths.get("/proc/" + pid + "/status")));
      residentKb = Integer.parseInt(status.replaceAll(".*VmRSS:\\s*(\\d+).*", "$1"));
      threads = new File("/proc/" + pid + "/task").list().length;
      descriptors = new File("/proc/" + pid + "/fd").list().length;
    }

    @Override
    public String toString() {
      return residentKb + " KB resident, " + threads + " threads, " + descriptors + " descriptors";
    }
  }
}
