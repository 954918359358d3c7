package io.github.mcpgraft.internal.servlet;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/**
 * Tomcat holds a request's thread until the whole body has come, even after a refusal, so stalled
 * clients could take every thread. A few are waited for, since hanging up can destroy the reply on
 * its way; on the others Tomcat is made to hang up.
 */
final class UnreadBody {
  private static final Semaphore WAITING = new Semaphore(16);
  private static final long TIME_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** The one exception on which Tomcat closes the connection and logs nothing. */
  static final String ABORT = "org.apache.catalina.connector.ClientAbortException";

  private UnreadBody() {}

  /** Gets rid of whatever is left of an answered request's body. */
  static void dispose(
      HttpServletRequest request, HttpServletResponse response, ServletExchange exchange)
      throws IOException {
    if (request.getContentLength() <= 0 && request.getHeader("Transfer-Encoding") == null) {
      return;
    }
    Class<?> abort;
    try {
      abort = Class.forName(ABORT, false, request.getClass().getClassLoader());
    } catch (ClassNotFoundException notTomcat) {
      return;
    }
    response.flushBuffer();
    if (!skipped(exchange)) {
      try {
        throw (IOException) abort.getConstructor().newInstance();
      } catch (ReflectiveOperationException e) {
        throw new IOException("The client did not send the rest of its request.", e);
      }
    }
  }

  private static boolean skipped(ServletExchange exchange) {
    if (!WAITING.tryAcquire()) {
      return false;
    }
    try {
      InputStream body = exchange.body();
      byte[] scrap = new byte[8192];
      for (long began = System.nanoTime(); System.nanoTime() - began < TIME_LIMIT_NANOS; ) {
        if (body.read(scrap) < 0) {
          return true;
        }
      }
      return false;
    } catch (IOException | IllegalStateException gone) {
      // Tomcat throws the latter when a read fails after the response has been sent.
      return false;
    } finally {
      WAITING.release();
    }
  }
}
