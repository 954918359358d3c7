package io.github.mcpgraft.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;

/** Keeps checked exceptions out of the tests' lambdas. */
final class Unchecked {
  interface Action {
    void run() throws Exception;
  }

  private Unchecked() {}

  static void run(Action action) {
    get(
        () -> {
          action.run();
          return null;
        });
  }

  static <T> T get(Callable<T> source) {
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
