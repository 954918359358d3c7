package io.github.mcpgraft.support;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** What one of Logback's loggers is given while this is open. */
public final class Logged extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  /** The messages alone. */
  public final List<String> lines = new CopyOnWriteArrayList<>();

  private final StringBuffer text = new StringBuffer();
  private final Logger logger;

  /** Records the logger of this name, and those below it. */
  public Logged(String name) {
    logger = (Logger) LoggerFactory.getLogger(name);
    start();
    logger.addAppender(this);
  }

  @Override
  protected void append(ILoggingEvent event) {
    lines.add(event.getFormattedMessage());
    text.append(event + "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy()));
  }

  /** The messages, with their levels and stack traces. */
  public String text() {
    return text.toString();
  }

  /** Waits until a message holds this. */
  public void await(String part) {
    Wait.until("the log to say " + part, () -> lines.toString().contains(part));
  }

  @Override
  public void close() {
    logger.detachAppender(this);
  }
}
