package io.github.mcpgraft.internal.cli.remote;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Splits a stream into lines of bytes, so that what is passed on is never decoded. */
final class Lines {
  static final int LIMIT = 32 << 20;

  private final InputStream in;

  Lines(InputStream in) {
    this.in = new BufferedInputStream(in);
  }

  /**
   * The next line without its LF or CRLF, or null at the end.
   *
   * @throws TooLong once the whole of a line over the limit has been skipped
   */
  byte[] next() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int next = in.read();
    if (next < 0) {
      return null;
    }
    for (; next >= 0 && next != '\n'; next = in.read()) {
      if (next != '\r' && line.size() <= LIMIT) {
        line.write(next);
      }
    }
    if (line.size() > LIMIT) {
      throw new TooLong();
    }
    return line.toByteArray();
  }

  /** A message is over the limit. */
  static final class TooLong extends IOException {
    private static final long serialVersionUID = 1L;

    TooLong() {
      super("A message is over the limit of " + (LIMIT >> 20) + " MB.");
    }
  }
}
