package io.github.mcpgraft.neighbours;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import io.github.mcpgraft.Usage;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.LocalTomcat;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/**
 * An application with a page, data and work of its own, and MCP with default limits. It answers a
 * command on each line of its input, and stops when that ends.
 */
public final class Host {
  static final String PAGE = "the host's page";
  static final String OUT_OF_MEMORY = "The host's own thread met OutOfMemoryError";

  /** A quarter of the heap, of which one part is replaced at a time. */
  private static final byte[][] DATA = new byte[256][];

  private static volatile CountDownLatch release = new CountDownLatch(1);
  private static volatile boolean fillsItsHeap;
  private static volatile boolean hasBeenFull;

  private Host() {}

  static String keyOf(String caller) {
    return "sample-key-for-tests-of-" + caller;
  }

  /** Blocks until the command {@code release}, but for no more than two minutes. */
  static void awaitRelease() throws InterruptedException {
    release.await(2, TimeUnit.MINUTES);
  }

  /** Blocks, without allocating, until the command {@code fill} has left no room. */
  static void awaitFullHeap() {
    while (!hasBeenFull) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** The tool that the quiet caller uses, and that others may make slow. */
  public static final class Tools {
    @Tool(description = "Answers, at once or once it is released", readOnly = true)
    public String work(@ToolParam(name = "slow") boolean slow) throws InterruptedException {
      if (slow) {
        awaitRelease();
      }
      return "done";
    }
  }

  /** Takes a {@link Mount}, a folder, and the name of a {@link Setup}. */
  public static void main(String[] args) throws Exception {
    ServletServerTransport servlet =
        Mount.valueOf(args[0]) == Mount.TOMCAT ? new ServletServerTransport() : null;
    Path folder = Paths.get(args[1]);
    McpServer.Builder builder =
        McpServer.sync(servlet == null ? new HttpServerTransport(0) : servlet)
            .apiKey("greedy", keyOf("greedy"))
            .apiKey("quiet", keyOf("quiet"))
            // So that a container soon notices the clients of the last case have gone.
            .heartbeat(Duration.ofSeconds(2))
            .tools(new Tools());
    ((Setup) Class.forName(args[2]).getDeclaredConstructor().newInstance())
        .configure(builder, folder);
    Thread own = new Thread(Host::work, "host-work");
    own.setDaemon(true);
    own.start();
    Tomcat tomcat = tomcat(folder, servlet);
    try (McpServer server = builder.register()) {
      server.start();
      tomcat.start();
      int pagePort = tomcat.getConnector().getLocalPort();
      System.out.println((servlet == null ? server.port() : pagePort) + " " + pagePort);
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String command = commands.readLine(); command != null; command = commands.readLine()) {
        System.out.println(answer(command, server));
      }
    } finally {
      tomcat.stop();
      tomcat.destroy();
    }
  }

  private static Tomcat tomcat(Path folder, ServletServerTransport mcp) {
    Tomcat tomcat = LocalTomcat.in(folder);
    tomcat.setSilent(true);
    // A full backlog would cost the test's own bursts a second for each retry.
    tomcat.getConnector().setProperty("acceptCount", "4096");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "page", new Page()).addMapping("/page");
    if (mcp != null) {
      LocalTomcat.mount(context, mcp);
    }
    return tomcat;
  }

  private static Object answer(String command, McpServer server) throws InterruptedException {
    switch (command) {
      case "running":
        return server.controls().usage().stream().mapToInt(Usage::running).sum();
      case "release":
        CountDownLatch released = release;
        release = new CountDownLatch(1);
        released.countDown();
        return "released";
      case "fill":
        fillHeap();
        return "filled";
      default:
        return server.controls().prometheus().replaceAll("(?s).*\n" + command + " (\\d+).*", "$1");
    }
  }

  /** Leaves not a byte of the heap free for a second and a half. */
  private static void fillHeap() throws InterruptedException {
    fillsItsHeap = true;
    List<byte[]> ballast = new ArrayList<>(1 << 16);
    long end = Long.MAX_VALUE;
    for (int size = 1 << 22; System.nanoTime() < end; ) {
      try {
        ballast.add(new byte[size]);
      } catch (OutOfMemoryError full) {
        if (size == 16 && !hasBeenFull) {
          end = System.nanoTime() + 1_500_000_000L;
          hasBeenFull = true;
        }
        size = Math.max(size / 8, 16);
      }
    }
    ballast.clear();
    Thread.sleep(100);
    fillsItsHeap = false;
  }

  private static void work() {
    for (int turn = 0; true; turn++) {
      try {
        DATA[turn % DATA.length] = new byte[256 << 10];
        Thread.sleep(turn < DATA.length ? 0 : 20);
      } catch (OutOfMemoryError e) {
        if (!fillsItsHeap) {
          System.err.println(OUT_OF_MEMORY);
        }
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private static final class Page extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getWriter().print(PAGE);
    }
  }
}
