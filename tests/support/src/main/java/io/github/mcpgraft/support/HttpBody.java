package io.github.mcpgraft.support;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The bytes of a reply's body, without their framing. A body that is cut short is an error. */
final class HttpBody extends InputStream {
  static final long UNTIL_CLOSED = -1;

  private final InputStream connection;
  private boolean moreChunks;
  private long remaining;

  HttpBody(InputStream connection, boolean chunked, long length) {
    this.connection = connection;
    this.moreChunks = chunked;
    this.remaining = chunked ? 0 : length;
  }

  /** A line without its ending, or null at the end of the stream. */
  static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        return null;
      } else if (next != '\r') {
        line.write(next);
      }
    }
    return line.toString("UTF-8");
  }

  @Override
  public int read() throws IOException {
    if (remaining == UNTIL_CLOSED) {
      return connection.read();
    }
    while (remaining == 0 && moreChunks) {
      String size = readLine(connection);
      if (size == null) {
        throw new EOFException("The connection closed before the last chunk");
      } else if (!size.isEmpty()) {
        remaining = Long.parseLong(size, 16);
        moreChunks = remaining > 0;
      }
    }
    if (remaining == 0) {
      return -1;
    }
    remaining--;
    int next = connection.read();
    if (next < 0) {
      throw new EOFException("The connection closed in mid-body");
    }
    return next;
  }
}
