package io.github.mcpgraft.internal;

import java.lang.reflect.Method;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.logging.Logger;

/** The host's logger: SLF4J where it has a binding, else log4j 1.2, else java.util.logging. */
public final class Log {
  /** The product's main log. */
  public static final Log MAIN = new Log("mcpgraft");

  /** How much a message matters; the order is the engine's. */
  public enum Level {
    ERROR(java.util.logging.Level.SEVERE),
    WARN(java.util.logging.Level.WARNING),
    INFO(java.util.logging.Level.INFO),
    DEBUG(java.util.logging.Level.FINE);

    private final java.util.logging.Level jdk;

    Level(java.util.logging.Level jdk) {
      this.jdk = jdk;
    }
  }

  private final Map<Level, Method> methods = new EnumMap<>(Level.class);
  private final Object logger;

  /** The host's logger of this name. */
  public Log(String name) {
    Object found = find("org.slf4j.LoggerFactory", name, String.class);
    if (found == null || found.getClass().getSimpleName().equals("NOPLogger")) {
      found = find("org.apache.log4j.Logger", name, Object.class);
    }
    logger = found == null ? Logger.getLogger(name) : found;
  }

  private Object find(String factory, String name, Class<?> messageType) {
    try {
      Method getLogger = Class.forName(factory).getMethod("getLogger", String.class);
      for (Level level : Level.values()) {
        String method = level.name().toLowerCase(Locale.ROOT);
        methods.put(
            level, getLogger.getReturnType().getMethod(method, messageType, Throwable.class));
      }
      return getLogger.invoke(null, name);
    } catch (ReflectiveOperationException | LinkageError absent) {
      return null;
    }
  }

  /** Logs a message; {@code cause} may be null. Callers escape line breaks in outside text. */
  public void log(Level level, String message, Throwable cause) {
    if (logger instanceof Logger) {
      JdkLogging.log((Logger) logger, level.jdk, message, cause);
      return;
    }
    try {
      methods.get(level).invoke(logger, message, cause);
    } catch (ReflectiveOperationException broken) {
      // A failing appender must not fail the call, and the message must not be lost.
      JdkLogging.log(Logger.getGlobal(), level.jdk, message, cause);
    }
  }

  /** Runs a step before the JVM's exit closes this logger's own handlers. Gives the undoing. */
  public Runnable beforeExitCloses(Runnable step) {
    return logger instanceof Logger ? JdkLogging.beforeExitCloses((Logger) logger, step) : () -> {};
  }

  /** Logs an error. */
  public void error(String message, Throwable cause) {
    log(Level.ERROR, message, cause);
  }

  /** Logs a warning. */
  public void warn(String message) {
    log(Level.WARN, message, null);
  }

  /** Logs a notice. */
  public void info(String message) {
    log(Level.INFO, message, null);
  }
}
