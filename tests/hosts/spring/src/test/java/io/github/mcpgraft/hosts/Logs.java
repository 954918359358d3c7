package io.github.mcpgraft.hosts;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** What the product writes to the host's log while this is open. */
final class Logs extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  private final Logger logger = (Logger) LoggerFactory.getLogger("mcpgraft");
  private final StringBuffer text = new StringBuffer();

  Logs() {
    start();
    logger.addAppender(this);
  }

  @Override
  protected void append(ILoggingEvent event) {
    text.append(event + "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy()));
  }

  String text() {
    return text.toString();
  }

  @Override
  public void close() {
    logger.detachAppender(this);
  }
}
