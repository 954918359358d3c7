package io.github.mcpgraft.internal.runtime;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.call.HostExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;

/** How reading a request's body in a container went; the order is the engine's. */
enum RequestBody {
  READ,
  TOO_LARGE,
  TIMED_OUT,
  BROKEN;

  /** The container's own time-out covers one read, which a client can renew byte by byte. */
  private static final long TIME_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(30);

  /**
   * Reads to the end, whatever Content-Length says, since the host's filters may rewrite bodies. A
   * part of an upload ends once it has passed the limit, and the rest stays to be read.
   */
  static RequestBody read(HostExchange exchange, long limit, boolean isPart, Buffer into) {
    RequestBody outcome = fill(exchange, limit, isPart, into);
    if (outcome != READ) {
      into.size = 0;
    }
    return outcome;
  }

  private static RequestBody fill(HostExchange exchange, long limit, boolean isPart, Buffer into) {
    long began = System.nanoTime();
    try {
      InputStream body = exchange.body();
      for (int count = 0; count >= 0; ) {
        into.size += count;
        if (into.size > limit) {
          return isPart ? READ : TOO_LARGE;
        }
        if (count > 0 && System.nanoTime() - began > TIME_LIMIT_NANOS) {
          return TIMED_OUT;
        }
        byte[] bytes = into.reserve(1024);
        count = body.read(bytes, into.size, bytes.length - into.size);
      }
      return READ;
    } catch (IOException | UncheckedIOException e) {
      boolean timedOut =
          e instanceof SocketTimeoutException || e.getCause() instanceof SocketTimeoutException;
      return timedOut ? TIMED_OUT : BROKEN;
    }
  }
}
