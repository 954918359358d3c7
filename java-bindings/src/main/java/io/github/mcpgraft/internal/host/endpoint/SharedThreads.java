package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.call.EndpointCall;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Keeps calls from starving a container whose threads serve both MCP and our requests. A worker
 * waits in each request thread's place. Where that thread cannot leave, as behind a filter without
 * async support, all of them might wait for each other; then those calls are refused, and for a
 * while fewer are let in.
 */
final class SharedThreads {
  private static final long LONGEST_QUEUE_MILLIS = 3000;
  private static final long CAUTION_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final String BUSY =
      "The application has no free thread, so this call did not run. Try again in a moment.";

  private final Map<EndpointCall, CompletableFuture<Object>> running = new ConcurrentHashMap<>();
  private int most = Integer.MAX_VALUE;
  private long starved;

  CompletableFuture<Object> run(EndpointCall call, Callable<Object> requests) {
    CompletableFuture<Object> outcome = admit(call);
    call.execute(
        () -> {
          try {
            Object result = requests.call();
            running.remove(call);
            outcome.complete(result);
          } catch (Throwable failure) {
            running.remove(call);
            outcome.completeExceptionally(failure);
          }
        });
    return outcome;
  }

  private synchronized CompletableFuture<Object> admit(EndpointCall call) {
    if (running.size() >= most && System.nanoTime() - starved < CAUTION_NANOS) {
      throw new ToolException(BUSY);
    }
    CompletableFuture<Object> outcome = new CompletableFuture<>();
    running.put(call, outcome);
    return outcome;
  }

  /** Ends the call if no thread takes up its request in time. */
  void watch(EndpointCall call, Ticket ticket) {
    call.execute(
        () -> {
          try {
            if (!ticket.awaitSettled(LONGEST_QUEUE_MILLIS) && !ticket.withdraw()) {
              refuse(call);
            }
          } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private synchronized void refuse(EndpointCall call) {
    if (most == Integer.MAX_VALUE
        || System.nanoTime() - starved > LONGEST_QUEUE_MILLIS * 1_000_000) {
      most = Math.max(1, running.size() / 2);
      starved = System.nanoTime();
    }
    Optional.ofNullable(running.get(call))
        .ifPresent(outcome -> outcome.completeExceptionally(new ToolException(BUSY)));
  }
}
