package io.github.mcpgraft.internal.call;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;

/** One HTTP request and its response in the host's container. No two threads use it at once. */
public interface HostExchange {
  /** The HTTP method. */
  String method();

  /** Path and query, as sent. */
  String uri();

  /** The path of the MCP endpoint, context path included, with no closing slash. */
  String endpoint();

  /** The peer's address. */
  String peer();

  /** Hands over each header. */
  void headers(BiConsumer<String, String> sink);

  /** The body, asked for only once the caller is admitted. */
  InputStream body() throws IOException;

  /** The container's request or response object of this type, or null. */
  <T> T unwrap(Class<T> type);

  /** Sets the response's status. */
  void status(int status);

  /** Adds a response header. */
  void header(String name, String value);

  /** Writes the whole body. */
  void writeWhole(byte[] bytes, int start, int length) throws IOException;

  /** Writes and flushes a part of a streamed body. */
  void writePart(byte[] bytes, int start, int length) throws IOException;

  /**
   * Lets the response outlive the request thread, if the container can.
   *
   * @param onGone to be run if the container ends the response first
   */
  boolean detach(Runnable onGone);

  /** Ends a detached response. */
  void complete();
}
