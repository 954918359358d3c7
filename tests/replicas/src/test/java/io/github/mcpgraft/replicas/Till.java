package io.github.mcpgraft.replicas;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Writes that must happen once, served by any number of replicas in this JVM. */
public final class Till implements AutoCloseable {
  final List<String> runs = new CopyOnWriteArrayList<>();
  final CompletableFuture<Void> release = new CompletableFuture<>();
  final List<McpServer> servers = new ArrayList<>();

  Http replica(String redisUrl) {
    McpServer server =
        McpServer.sync(new HttpServerTransport(0))
            .sharedStore(redisUrl)
            .sharedStorePrefix("till")
            .allowAnonymous()
            .allowWrites("anonymous")
            .rateLimit(100_000)
            .queueTimeout(Duration.ofMinutes(5))
            .tools(this)
            .configure("pay", t -> t.runOnceWithin(Duration.ofHours(1)).maxConcurrent(1))
            .configure(
                "tip", t -> t.runOnceWithin(Duration.ofMillis(200)).timeout(Duration.ofSeconds(1)))
            .register();
    servers.add(server);
    server.start();
    return Http.mcp(server.port());
  }

  /** An amount of 0 waits until the test lets it go. */
  @Tool(description = "Has a long window", writes = true)
  public String pay(BigDecimal amount) {
    runs.add(amount.toString());
    if (amount.signum() == 0) {
      release.join();
    }
    return "paid " + amount;
  }

  @Tool(description = "Has a short window and a short deadline", writes = true)
  public String tip(BigDecimal amount) {
    return pay(amount);
  }

  @Tool(description = "Runs as a task", writes = true, task = true)
  public String settle(BigDecimal amount) {
    return pay(amount);
  }

  @Tool(description = "Asks first", writes = true, asks = true)
  public String refund(McpContext context) {
    return context.ask(Question.yesOrNo("Refund?")) ? pay(BigDecimal.ONE.negate()) : "kept";
  }

  @Override
  public void close() {
    release.complete(null);
    servers.forEach(McpServer::close);
  }
}
