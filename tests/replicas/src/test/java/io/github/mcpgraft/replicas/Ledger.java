package io.github.mcpgraft.replicas;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** One replica. It prints a line for each run, so that tests can count runs across replicas. */
public class Ledger {
  public static void main(String[] arguments) {
    int port = Integer.parseInt(arguments[0]);
    String redisUrl = System.getProperty("store");
    McpServer.Builder builder =
        redisUrl == null
            ? McpServer.sync(new HttpServerTransport(port))
                .sharedSecret("sample-secret-0123456789abcdef-0123456789")
            : McpServer.sync(new HttpServerTransport(port))
                .sharedStore(redisUrl)
                .sharedStorePrefix("ledger");
    if (System.getProperty("trust") != null) {
      builder.sharedStoreTrust(Paths.get(System.getProperty("trust")));
    }
    builder
        .allowAnonymous()
        .allowWrites("anonymous")
        .rateLimit(100_000)
        .tools(new Ledger())
        .configure("scarce", t -> t.rateLimit(4, Duration.ofDays(1)))
        .configure("hold", t -> t.task())
        .register()
        .start();
  }

  @Tool(description = "Books an entry", writes = true)
  public String book(int entry) throws InterruptedException {
    System.out.println("booked " + entry);
    Thread.sleep(entry % 20);
    return "booked " + entry;
  }

  @Tool(description = "Voids an entry", destructive = true)
  public String erase(int entry) {
    System.out.println("erased " + entry);
    return "erased " + entry;
  }

  @Tool(description = "Has a low rate limit", readOnly = true)
  public String scarce() {
    return "served";
  }

  @Tool(description = "Asks", readOnly = true, asks = true)
  public String ask(McpContext context) {
    return "answered " + context.ask(Question.yesOrNo("Go on?"));
  }

  @Tool(description = "Waits until it is cancelled", readOnly = true)
  public String hold(String label, McpContext context) throws InterruptedException {
    CountDownLatch cancelled = new CountDownLatch(1);
    context.onCancel(cancelled::countDown);
    System.out.println("holding " + label);
    cancelled.await();
    System.out.println("cancelled " + label);
    return "cancelled";
  }
}
