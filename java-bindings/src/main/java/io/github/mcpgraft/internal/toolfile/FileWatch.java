package io.github.mcpgraft.internal.toolfile;

import io.github.mcpgraft.internal.host.identity.ContainerHook;
import io.github.mcpgraft.internal.runtime.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Tells when a file's bytes have changed and come to rest. It polls, since the system's notices do
 * not come from network shares or from files that are mounted into a container.
 */
public final class FileWatch implements AutoCloseable {
  private static final long POLL_MILLIS = 200;

  /** Half of a file may be valid, and lack the line that hides a value. */
  private static final long REST_MILLIS = 100;

  /** A file's time may be this coarse, and so miss a second change. */
  private static final long COARSEST_MILLIS = 2500;

  private final Path file;
  private final Consumer<byte[]> onChange;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread;
  private byte[] known;
  private Object stamp;
  private long stampedAt;

  /** Watches for bytes other than {@code known}, which is null for a file that was missing. */
  public FileWatch(Path file, byte[] known, Consumer<byte[]> onChange) {
    this.file = file;
    this.known = known;
    // The file may name EJBs, which a thread finds only as a part of the application.
    Executor component = ContainerHook.component();
    this.onChange = bytes -> component.execute(() -> onChange.accept(bytes));
    thread = Threads.create("tool-file", true, this::run);
    thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
    thread.start();
  }

  private void run() {
    while (pause(POLL_MILLIS)) {
      try {
        look();
      } catch (Throwable failure) {
        Threads.report("Reading the tool file failed. It is read again when it changes.", failure);
      }
    }
  }

  private void look() {
    Object now = stamp();
    if (!now.equals(stamp)) {
      stamp = now;
      stampedAt = System.nanoTime();
    } else if (System.nanoTime() - stampedAt > TimeUnit.MILLISECONDS.toNanos(COARSEST_MILLIS)) {
      return;
    }
    byte[] bytes = read();
    while (!Arrays.equals(bytes, known) && pause(REST_MILLIS)) {
      byte[] later = read();
      if (Arrays.equals(bytes, later)) {
        known = bytes;
        onChange.accept(bytes);
      }
      bytes = later;
    }
  }

  private byte[] read() {
    return Contents.bytesOf(file, fault -> {});
  }

  private Object stamp() {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(
          attributes.lastModifiedTime(),
          attributes.size(),
          attributes.fileKey(),
          Files.isReadable(file));
    } catch (IOException missing) {
      return "missing";
    }
  }

  /** False once it is closed. An interrupt is the application's doing, and ends nothing. */
  private boolean pause(long millis) {
    try {
      return !closed.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException ignored) {
      return closed.getCount() > 0;
    }
  }

  /** Waits for a reload that is under way, unless called from it. */
  @Override
  public void close() {
    closed.countDown();
    try {
      if (thread != Thread.currentThread()) {
        thread.join(TimeUnit.SECONDS.toMillis(10));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
