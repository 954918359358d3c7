package io.github.mcpgraft.internal.servlet;

import java.io.IOException;
import java.io.OutputStream;
import javax.servlet.ServletOutputStream;
import javax.servlet.WriteListener;

/** The output stream of the response that a tool sees. */
public final class CapturedOutput extends ServletOutputStream {
  private final OutputStream sink;

  /** Writes to {@code sink}. */
  public CapturedOutput(OutputStream sink) {
    this.sink = sink;
  }

  @Override
  public void write(int value) throws IOException {
    sink.write(value);
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    sink.write(bytes, start, length);
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public void setWriteListener(WriteListener listener) {
    throw new IllegalStateException("A tool's response is not asynchronous.");
  }
}
