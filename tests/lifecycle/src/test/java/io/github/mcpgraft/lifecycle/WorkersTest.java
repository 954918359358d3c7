package io.github.mcpgraft.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Wait;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private static final ThreadLocal<String> USER = new InheritableThreadLocal<>();

  private final CountDownLatch gate = new CountDownLatch(1);
  private final AtomicInteger waiting = new AtomicInteger();
  private final ExecutorService callers = Executors.newCachedThreadPool();
  private McpServer server;
  private Http client;

  public class Tools {
    @Tool(description = "Returns at once, or waits at the gate", readOnly = true)
    public String pass(boolean block) throws InterruptedException {
      if (block) {
        waiting.incrementAndGet();
        gate.await();
      }
      return "passed";
    }

    @Tool(description = "Reports its thread's state, and then spoils it", readOnly = true)
    public String spoil() {
      Thread thread = Thread.currentThread();
      boolean loaderKept = thread.getContextClassLoader() == WorkersTest.class.getClassLoader();
      String found = USER.get() + " " + thread.isInterrupted() + " " + loaderKept;
      thread.interrupt();
      thread.setContextClassLoader(new URLClassLoader(new URL[0]));
      return found;
    }
  }

  @BeforeEach
  void start() {
    USER.set("admin");
    server =
        McpServer.sync(new HttpServerTransport(0))
            .allowAnonymous()
            .rateLimit(1_000_000)
            .tools(new Tools())
            .register();
    server.start();
    client = Http.mcp(server.port());
  }

  @AfterEach
  void stop() {
    gate.countDown();
    server.close();
    callers.shutdown();
    USER.remove();
  }

  @Test
  void aToolThatHasAlwaysBeenQuickCanBlockWithoutHoldingUpOthers() throws Exception {
    for (int i = 0; i < 2000; i++) {
      client.call("pass", "{\"block\":false}").text();
    }
    List<Future<String>> blocked = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      blocked.add(callers.submit(() -> client.call("pass", "{\"block\":true}").text()));
    }
    Wait.until("all four run at once", () -> waiting.get() == 4);
    assertThat(client.call("pass", "{\"block\":false}").text()).isEqualTo("passed");
    gate.countDown();
    for (Future<String> call : blocked) {
      assertThat(call.get()).isEqualTo("passed");
    }
  }

  @Test
  void workersInheritNoUserAndKeepNoInterruptOrLoader() {
    for (int i = 0; i < 20; i++) {
      assertThat(client.call("spoil", "{}").text()).isEqualTo("null false true");
    }
  }
}
