package bench;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Tells whoever connects how many bytes of heap this JVM has allocated so far. */
public final class HeapProbe {
  private HeapProbe() {}

  /** The empty JVM, against which memory is compared. */
  public static void main(String[] args) {
    serve();
  }

  public static void start() {
    Thread thread = new Thread(HeapProbe::serve, "heap-probe");
    thread.setDaemon(true);
    thread.start();
  }

  private static void serve() {
    // Remembers threads that have ended, so that the total never falls.
    Map<Long, Long> byThread = new HashMap<>();
    try (ServerSocket server =
        new ServerSocket(Integer.getInteger("probe.port"), 1, InetAddress.getLoopbackAddress())) {
      while (true) {
        try (Socket asker = server.accept()) {
          ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
          for (long id : threads.getAllThreadIds()) {
            byThread.merge(id, threads.getThreadAllocatedBytes(id), Math::max);
          }
          long total = byThread.values().stream().mapToLong(Long::longValue).sum();
          asker.getOutputStream().write(Long.toString(total).getBytes(StandardCharsets.UTF_8));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
