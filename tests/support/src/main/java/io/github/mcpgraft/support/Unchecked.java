package io.github.mcpgraft.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;

/** Keeps checked exceptions out of the tests' lambdas. */
public final class Unchecked {
  /** Code that may throw anything. */
  public interface Action {
    /** Runs it. */
    void run() throws Exception;
  }

  private Unchecked() {}

  /** Runs an action. */
  public static void run(Action action) {
    get(
        () -> {
          action.run();
          return null;
        });
  }

  /** Gives a source's value. */
  public static <T> T get(Callable<T> source) {
    try {
      return source.call();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
