package io.github.mcpgraft.internal.cli.common;

import java.util.concurrent.TimeUnit;

/** Counts work on standard error: a line a second, and none for a quick job. */
public final class Progress {
  private static final long PAUSE = TimeUnit.SECONDS.toNanos(1);

  private final String work;
  private final int total;
  private int done;
  private long lastShown = System.nanoTime();

  /** Begins a job of {@code total} steps, such as "Reading classes". */
  public Progress(String work, int total) {
    this.work = work;
    this.total = total;
  }

  /** Counts one step. */
  public synchronized void step() {
    done++;
    if (System.nanoTime() - lastShown >= PAUSE) {
      lastShown = System.nanoTime();
      System.err.println(work + ": " + done + " of " + total);
    }
  }
}
