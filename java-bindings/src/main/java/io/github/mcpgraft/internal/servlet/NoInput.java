package io.github.mcpgraft.internal.servlet;

import javax.servlet.ReadListener;
import javax.servlet.ServletInputStream;

/** The body of the request that a tool sees. The real one holds unchecked arguments. */
public final class NoInput extends ServletInputStream {
  @Override
  public int read() {
    return -1;
  }

  @Override
  public boolean isFinished() {
    return true;
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public void setReadListener(ReadListener listener) {
    throw new IllegalStateException("A tool's request is not asynchronous.");
  }
}
