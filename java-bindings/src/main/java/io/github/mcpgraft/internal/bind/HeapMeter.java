package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;

/**
 * Charges a caller for the heap that its arguments really take. The engine can only estimate that
 * from the JSON, and an item as short as {@code {}} may have a constructor that takes kilobytes.
 */
final class HeapMeter {
  /** How many items are read between two readings, each of which takes a lock in the JVM. */
  static final int ITEMS_PER_READING = 128;

  private static final long STEP = 1 << 20;

  /** Null on a JVM that does not count; the estimate then stands alone. */
  private static final Method ALLOCATED = counter();

  private static final Object THREADS =
      ALLOCATED == null ? null : ManagementFactory.getThreadMXBean();

  private final Call call;
  private final long start = allocated();
  private long held;
  private long lastTaken;
  private long lastRate;
  private int lastLeft;

  HeapMeter(Call call) {
    this.call = call;
  }

  /**
   * Refuses the call if its caller has no room for what the thread has allocated since, and for the
   * items that are left in the container. To fill the heap first would stall every other thread.
   */
  void charge(int left) {
    long taken = allocated() - start;
    long rate = lastLeft - left == ITEMS_PER_READING ? (taken - lastTaken) / ITEMS_PER_READING : 0;
    // The lower of two rates, since one may hold the growth of a hash table.
    long needed = taken + Math.min(rate, lastRate) * left;
    lastTaken = taken;
    lastRate = rate;
    lastLeft = left;
    if (needed < held + STEP) {
      return;
    }
    held = needed;
    if (Boolean.FALSE.equals(call.query(Json.object("holdAtLeast", needed)))) {
      throw new ToolException(
          "These arguments need more memory than this caller has left (maxMemoryBytes), so this"
              + " call did not run. Send fewer items at a time.");
    }
  }

  private static long allocated() {
    try {
      return ALLOCATED == null
          ? 0
          : (Long) ALLOCATED.invoke(THREADS, Thread.currentThread().getId());
    } catch (ReflectiveOperationException | IllegalArgumentException unsupported) {
      return 0;
    }
  }

  /** From the JVM's own loader, since some containers hide the package from applications. */
  private static Method counter() {
    try {
      return Class.forName("com.sun.management.ThreadMXBean", false, null)
          .getMethod("getThreadAllocatedBytes", long.class);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
