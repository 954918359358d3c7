package io.github.mcpgraft.neighbours;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Unchecked;
import io.github.mcpgraft.support.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;

/** A {@link Host} in a JVM of its own with a 256 MB heap, a greedy caller, and a quiet one. */
final class Scene implements AutoCloseable {
  /** How long each case lasts. With none, each is done once, and no time is judged. */
  static final int SECONDS = Integer.getInteger("neighbours.seconds", 0);

  private static final long HEAP = 256L << 20;
  private static final long ALLOWANCE = 200L << 20;
  private static final int MOST_SLOWDOWN = 10;

  final Mount mount;
  final Child host;
  final int port;
  final Http greedy;
  final Http quiet;

  private final Http page;
  private double idleCall;
  private double idlePage;

  Scene(Mount mount, Path folder, Class<? extends Setup> setup, String... jvmOptions) {
    this.mount = mount;
    host =
        Jvm.main(Host.class, mount, folder, setup.getName())
            .options("-Xms" + HEAP, "-Xmx" + HEAP)
            .options(jvmOptions)
            .start();
    String[] ports = host.readLine().split(" ");
    port = Integer.parseInt(ports[0]);
    greedy = Http.mcp(port).header("X-API-Key", Host.keyOf("greedy"));
    quiet = Http.mcp(port).header("X-API-Key", Host.keyOf("quiet"));
    page = Http.to("http://127.0.0.1:" + ports[1] + "/page");
    if (SECONDS > 0) {
      measureIdle();
    }
  }

  private void measureIdle() {
    for (int i = 0; i < 300; i++) {
      quietCall();
      page.get();
    }
    try (Probe calls = probeCalls();
        Probe pages = probePage()) {
      calls.awaitMore(50);
      idleCall = calls.medianMillis();
      idlePage = pages.medianMillis();
    }
  }

  HttpReply quietCall() {
    return quiet.header("Accept", "application/json").call("work", "{\"slow\":false}");
  }

  private Probe probeCalls() {
    return new Probe(this::quietCall, "\"done\"");
  }

  private Probe probePage() {
    return new Probe(page::get, Host.PAGE);
  }

  /** Gives the host a command, or the name of a metric, and returns its answer. */
  String ask(String command) {
    return host.send(command).readLine();
  }

  long memory() {
    return Long.parseLong(ask("mcp_body_memory_bytes"));
  }

  /** Lets slow calls end, and waits until no call runs. */
  void release() {
    Wait.until("no call to run", () -> !ask("release").isEmpty() && ask("running").equals("0"));
  }

  /** Checks how the others fare while {@code harm} is done once, and then stays in place. */
  void endure(String name, Runnable harm) {
    watch(name, harm, () -> Unchecked.run(() -> Thread.sleep(100)));
  }

  /** The same for harm that passes: in the long form it is done again and again. */
  void endureRepeated(String name, Runnable harm) {
    watch(name, harm, harm);
  }

  private void watch(String name, Runnable first, Runnable again) {
    int logged = host.output().length();
    Probe calls = probeCalls();
    Probe pages = probePage();
    try (Probe closedLast = calls;
        Probe closedFirst = pages) {
      first.run();
      long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
      while (System.nanoTime() < end) {
        again.run();
      }
      calls.awaitMore(5);
      pages.awaitMore(1);
    }
    long resident = peakResident();
    if (SECONDS > 0) {
      System.out.printf(
          "%-8s %-32s peak %3d MB; quiet %5.2f ms (idle %.2f); page %5.2f ms (idle %.2f)%n",
          mount,
          name,
          resident >> 20,
          calls.medianMillis(),
          idleCall,
          pages.medianMillis(),
          idlePage);
    }
    assertThat(host.output().substring(logged))
        .doesNotContain("OutOfMemoryError", "SEVERE: Servlet");
    assertThat(calls.failures).as("the quiet caller's failures").isEmpty();
    assertThat(pages.failures).as("the page's failures").isEmpty();
    long budget = Long.parseLong(ask("mcp_memory_limit_bytes"));
    assertThat(resident).as("resident memory").isLessThan(HEAP + budget + ALLOWANCE);
    if (SECONDS > 0) {
      assertThat(calls.medianMillis()).as("a quiet call").isLessThan(MOST_SLOWDOWN * idleCall);
      assertThat(pages.medianMillis()).as("the page").isLessThan(MOST_SLOWDOWN * idlePage);
    }
  }

  /** The most that the host has had resident since it started. */
  private long peakResident() {
    Path status = Paths.get("/proc/" + host.pid() + "/status");
    String text = new String(Unchecked.get(() -> Files.readAllBytes(status)), UTF_8);
    return Long.parseLong(text.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1")) << 10;
  }

  @Override
  public void close() {
    host.endInput();
    Unchecked.get(() -> host.process().waitFor(30, TimeUnit.SECONDS));
    host.close();
  }
}
