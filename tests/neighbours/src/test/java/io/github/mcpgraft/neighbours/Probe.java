package io.github.mcpgraft.neighbours;

import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Unchecked;
import io.github.mcpgraft.support.Wait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Makes one request again and again, each on a new connection, and keeps how that went. */
final class Probe implements AutoCloseable {
  private static final long PAUSE_MILLIS = 20;

  final List<String> failures = new CopyOnWriteArrayList<>();

  private final List<Long> nanos = Collections.synchronizedList(new ArrayList<>());
  private final Thread thread;
  private volatile boolean stopped;

  Probe(Supplier<HttpReply> request, String expected) {
    thread =
        new Thread(
            () -> {
              while (!stopped) {
                ask(request, expected);
                Unchecked.run(() -> Thread.sleep(PAUSE_MILLIS));
              }
            },
            "probe");
    thread.setDaemon(true);
    thread.start();
  }

  private void ask(Supplier<HttpReply> request, String expected) {
    long began = System.nanoTime();
    try {
      HttpReply reply = request.get();
      if (!reply.body().contains(expected)) {
        failures.add(reply.toString());
      }
    } catch (RuntimeException | AssertionError e) {
      failures.add(e.toString());
    }
    nanos.add(System.nanoTime() - began);
  }

  /** Waits until so many further requests have ended. */
  void awaitMore(int requests) {
    int enough = nanos.size() + requests;
    Wait.until("the probe's requests", () -> nanos.size() >= enough);
  }

  double medianMillis() {
    List<Long> sorted = new ArrayList<>(nanos);
    Collections.sort(sorted);
    return sorted.get(sorted.size() / 2) / 1e6;
  }

  @Override
  public void close() {
    stopped = true;
    Unchecked.run(thread::join);
  }
}
