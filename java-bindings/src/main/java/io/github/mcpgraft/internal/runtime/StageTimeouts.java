package io.github.mcpgraft.internal.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.call.Call;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives up on stages that outlast their call, since one that never completes would keep its permit
 * for good. It waits out the time limit even after a cancellation: the work goes on, so a caller
 * who cancels and calls again must still meet {@code maxConcurrent} and {@code runOnceWithin}.
 */
public final class StageTimeouts {
  private static final long TICK_MILLIS = 100;
  private static final String GIVEN_UP =
      "It did not finish within its time limit, and may still be running. Check its effect before calling it again.";

  private final Set<Runnable> checks = ConcurrentHashMap.newKeySet();

  /**
   * Our own, since an executor's thread dies when the heap is full. It ends with the last check.
   */
  private Thread thread;

  private volatile boolean closed;

  /**
   * A stage that ends as this one does. The host's is untouched.
   *
   * @param givesUp whether it also fails once the call is over
   */
  CompletionStage<?> watch(CompletionStage<?> stage, Call call, boolean givesUp) {
    if (stage instanceof CompletableFuture && ((CompletableFuture<?>) stage).isDone()) {
      return stage;
    }
    CompletableFuture<Object> copy = new CompletableFuture<>();
    stage.whenComplete(
        (result, failure) -> {
          if (failure == null) {
            copy.complete(result);
          } else {
            copy.completeExceptionally(failure);
          }
        });
    if (!givesUp) {
      return copy;
    }
    long limitMillis = ((Number) call.query("timeoutMillis")).longValue();
    long due = System.nanoTime() + MILLISECONDS.toNanos(limitMillis);
    Runnable check =
        () -> {
          // The engine's deadline sets the flag, and may ring a little later than ours.
          if (System.nanoTime() - due >= 0 && !Boolean.FALSE.equals(call.query("cancelled"))) {
            copy.completeExceptionally(new ToolException(GIVEN_UP));
          }
        };
    repeat(check);
    copy.whenComplete((result, failure) -> checks.remove(check));
    return copy;
  }

  private synchronized void repeat(Runnable check) {
    checks.add(check);
    if (thread == null && !closed) {
      Thread made = Threads.create("stages", true, this::runChecks);
      made.start();
      thread = made;
    }
  }

  private void runChecks() {
    while (!closed) {
      try {
        Thread.sleep(TICK_MILLIS);
        checks.forEach(Runnable::run);
        synchronized (this) {
          if (checks.isEmpty()) {
            thread = null;
            return;
          }
        }
      } catch (Throwable interruptedOrHeapFull) {
        // The next round tries again.
      }
    }
  }

  /** Waits for the thread, so that a container finds none left when it undeploys. */
  public void close() {
    Thread last;
    synchronized (this) {
      closed = true;
      last = thread;
    }
    if (last != null) {
      last.interrupt();
      try {
        last.join(SECONDS.toMillis(1));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
