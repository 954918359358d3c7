package io.github.mcpgraft.faults;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.ToolParam;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Tools that behave, and tools that do not. */
public final class Tools {
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor();

  private final AtomicInteger waiting = new AtomicInteger();
  volatile McpServer server;

  @Tool(description = "Returns its text", readOnly = true)
  public String echo(String text) {
    return text;
  }

  @Tool(description = "Returns its text from another thread", readOnly = true)
  public CompletionStage<String> echoLater(
      String text, @ToolParam(defaultValue = "500") int millis) {
    CompletableFuture<String> reply = new CompletableFuture<>();
    TIMER.schedule(() -> reply.complete(text), millis, TimeUnit.MILLISECONDS);
    return reply;
  }

  @Tool(description = "Reports progress, and returns its text", readOnly = true)
  public String echoStreamed(String text, McpContext context) {
    context.progress(1, 2, null);
    return text;
  }

  @Tool(description = "Returns any value", readOnly = true)
  public Object mirror(Object value) {
    return value;
  }

  @Tool(description = "Fails with its text", readOnly = true)
  public String refuse(String text) {
    throw new ToolException(text);
  }

  @Tool(description = "Reports progress until it is cancelled", readOnly = true)
  public String linger(McpContext context) throws InterruptedException {
    waiting.incrementAndGet();
    try {
      for (int step = 1; !context.isCancelled(); step++) {
        context.progress(step, Integer.MAX_VALUE, null);
        Thread.sleep(2);
      }
      return "too late";
    } finally {
      waiting.decrementAndGet();
    }
  }

  @Tool(description = "Counts the calls of linger that still run", readOnly = true)
  public int lingering() {
    return waiting.get();
  }

  @Tool(description = "Throws an Error", readOnly = true)
  public String throwError() {
    throw new NoClassDefFoundError("com/example/Missing");
  }

  @Tool(description = "Overflows the stack", readOnly = true)
  public int overflowStack() {
    return overflowStack() + 1;
  }

  @Tool(description = "Exhausts the heap", readOnly = true)
  public int exhaustHeap() {
    List<long[]> hoard = new ArrayList<>();
    while (true) {
      hoard.add(new long[1024]);
    }
  }

  /** The JVM turns SIGSEGV into these exceptions, so a foreign handler would show here. */
  @Tool(description = "Counts the null pointers that it trips over", readOnly = true)
  public int tripOverNulls() {
    Object[] some = {"a", null};
    int caught = 0;
    for (int i = 0; i < 20_000; i++) {
      try {
        some[i % 2].hashCode();
      } catch (NullPointerException expected) {
        caught++;
      }
    }
    return caught;
  }

  @Tool(description = "Closes its own server", readOnly = true)
  public String closeServer() {
    server.close();
    return "closing";
  }

  @Tool(
      description = "Reports progress, and returns once the JVM is shutting down",
      readOnly = true)
  public String outlastShutdown(McpContext context) throws InterruptedException {
    CountDownLatch shuttingDown = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(shuttingDown::countDown));
    context.progress(1, 2, null);
    shuttingDown.await();
    Thread.sleep(200);
    return "finished";
  }

  @Tool(description = "Exits the JVM with code 7, from another thread", readOnly = true)
  public String exit() {
    new Thread(() -> System.exit(7)).start();
    return "exiting";
  }

  @Tool(description = "Exits the JVM with code 7, and never returns", readOnly = true)
  public void exitInside() {
    System.exit(7);
  }
}
