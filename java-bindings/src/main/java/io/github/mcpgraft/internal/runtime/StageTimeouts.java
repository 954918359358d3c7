package io.github.mcpgraft.internal.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.call.Call;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * Gives up on stages that outlast their call, since one that never completes would keep its permit
 * for good. It waits out the time limit even after a cancellation: the work goes on, so a caller
 * who cancels and calls again must still meet {@code maxConcurrent} and {@code runOnceWithin}.
 */
public final class StageTimeouts {
  private static final long RECHECK_MILLIS = 250;
  private static final long IDLE_SECONDS = 60;
  private static final String GIVEN_UP =
      "It did not finish within its time limit, and may still be running. Check its effect before calling it again.";

  private ScheduledThreadPoolExecutor timer;
  private volatile Thread thread;
  private boolean closed;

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
    Future<?> check =
        repeat(
            () -> {
              try {
                // The engine's deadline sets the flag, and may ring a little later than ours.
                if (!Boolean.FALSE.equals(call.query("cancelled"))) {
                  copy.completeExceptionally(new ToolException(GIVEN_UP));
                }
              } catch (Throwable heapIsFull) {
                // A check that throws would never run again.
              }
            },
            ((Number) call.query("timeoutMillis")).longValue());
    if (check != null) {
      copy.whenComplete((result, failure) -> check.cancel(false));
    }
    return copy;
  }

  private synchronized Future<?> repeat(Runnable check, long afterMillis) {
    if (closed) {
      return null;
    }
    if (timer == null) {
      timer =
          new ScheduledThreadPoolExecutor(1, body -> thread = Threads.create("stages", true, body));
      timer.setRemoveOnCancelPolicy(true);
      timer.setKeepAliveTime(IDLE_SECONDS, SECONDS);
      timer.allowCoreThreadTimeOut(true);
    }
    return timer.scheduleWithFixedDelay(check, afterMillis, RECHECK_MILLIS, MILLISECONDS);
  }

  /** Waits for the thread, so that a container finds none left when it undeploys. */
  public synchronized void close() {
    closed = true;
    if (timer != null) {
      timer.shutdownNow();
      try {
        thread.join(SECONDS.toMillis(1));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
