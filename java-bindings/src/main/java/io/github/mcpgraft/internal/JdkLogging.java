package io.github.mcpgraft.internal;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Keeps messages through the JVM's exit. java.util.logging closes and removes every handler in a
 * shutdown hook of its own, which runs while the server is still finishing its calls.
 */
final class JdkLogging {
  private JdkLogging() {}

  /** Logs a message; to standard error if the exit has left it no handler. */
  static void log(Logger logger, Level level, String message, Throwable cause) {
    logger.logp(level, logger.getName(), null, message, cause);
    if (logger.isLoggable(level) && !isHeard(logger) && isExiting()) {
      System.err.println(level + " " + logger.getName() + ": " + message);
      if (cause != null) {
        cause.printStackTrace();
      }
    }
  }

  /** Has the exit run a step before it closes this logger's own handlers. Gives the undoing. */
  static Runnable beforeExitCloses(Logger logger, Runnable step) {
    Handler first = new ExitStep(step);
    Handler[] others = logger.getHandlers();
    // Handlers are closed in the order in which they were added.
    logger.addHandler(first);
    for (Handler other : others) {
      logger.removeHandler(other);
      logger.addHandler(other);
    }
    return () -> logger.removeHandler(first);
  }

  private static boolean isHeard(Logger logger) {
    for (Handler handler : logger.getHandlers()) {
      if (!(handler instanceof ExitStep)) {
        return true;
      }
    }
    return logger.getUseParentHandlers()
        && logger.getParent() != null
        && isHeard(logger.getParent());
  }

  private static boolean isExiting() {
    try {
      // A running thread is no waiting hook, so this only asks.
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException exiting) {
      return true;
    } catch (SecurityException forbidden) {
      return false;
    }
  }

  private static final class ExitStep extends Handler {
    private final Runnable step;

    ExitStep(Runnable step) {
      this.step = step;
    }

    @Override
    public void publish(LogRecord record) {}

    @Override
    public void flush() {}

    @Override
    public void close() {
      if (isExiting()) {
        step.run();
      }
    }
  }
}
