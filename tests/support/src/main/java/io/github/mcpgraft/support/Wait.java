package io.github.mcpgraft.support;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits on conditions, so that no test depends on the machine's speed. */
public final class Wait {
  /** How long anything may take before a test gives up. */
  public static final Duration PATIENCE = Duration.ofSeconds(120);

  private Wait() {}

  /** Returns once the condition holds. */
  public static void until(String what, Callable<Boolean> condition) {
    forValue(what, () -> condition.call() ? what : null);
  }

  /** Returns the first value that is not null. An exception counts as "not yet". */
  public static <T> T forValue(String what, Callable<T> source) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Exception last = null;
    while (System.nanoTime() - deadline < 0) {
      try {
        T value = source.call();
        if (value != null) {
          return value;
        }
      } catch (Exception e) {
        last = e;
      }
      Unchecked.run(() -> Thread.sleep(20));
    }
    throw new AssertionError("Gave up waiting for " + what, last);
  }
}
