package io.github.mcpgraft.internal.runtime;

import io.github.mcpgraft.internal.Log;
import java.lang.reflect.Field;

/** Our threads, which take nothing over from the thread that happens to create them. */
public final class Threads {
  /** Deep enough for old frameworks and for the engine, however small -Xss is. */
  private static final long STACK_SIZE = 4 << 20;

  private Threads() {}

  /**
   * A thread without inherited thread-locals: an inherited Shiro subject would be the wrong user.
   */
  public static Thread create(String name, boolean daemon, Runnable body) {
    Thread thread;
    try {
      thread = uninheriting("mcp-graft-" + name, body);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot create a thread that inherits no thread-locals.", e);
    }
    thread.setDaemon(daemon);
    thread.setPriority(Thread.NORM_PRIORITY);
    return thread;
  }

  private static Thread uninheriting(String name, Runnable body)
      throws ReflectiveOperationException {
    try {
      return Thread.class
          .getConstructor(
              ThreadGroup.class, Runnable.class, String.class, long.class, boolean.class)
          .newInstance(null, body, name, STACK_SIZE, false);
    } catch (NoSuchMethodException java8) {
      Thread thread = new Thread(null, body, name, STACK_SIZE);
      Field inherited = Thread.class.getDeclaredField("inheritableThreadLocals");
      inherited.setAccessible(true);
      inherited.set(thread, null);
      return thread;
    }
  }

  /** Logs a failure, and never fails itself. */
  public static void report(String message, Throwable failure) {
    try {
      Log.MAIN.error(message, failure);
    } catch (Throwable ignored) {
      // With the heap full, logging fails too, and the caller must still get its answer.
    }
  }
}
