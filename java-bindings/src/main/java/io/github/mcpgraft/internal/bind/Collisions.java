package io.github.mcpgraft.internal.bind;

import java.util.HashMap;
import java.util.Map;

/**
 * Counts the items of a set or map that share a hash code. Unless they can be ordered, each is
 * compared with all the others, which takes time by the square of their number.
 */
final class Collisions {
  private static final int FEW = 32;

  /** As for 3,000 items with one hash code, which is how some entities are written. */
  private static final long MOST_IN_A_CALL = 4_500_000;

  private final Map<Integer, Integer> counts = new HashMap<>();

  /** A counter for so many items of a class; null where none is needed. */
  static Collisions watching(boolean hashed, Class<?> item, int count) {
    boolean ordered = item == String.class || item == Long.class || item == Integer.class;
    return hashed && !ordered && count > FEW ? new Collisions() : null;
  }

  void add(Object item, Checked in) {
    in.collisions += counts.merge(item == null ? 0 : item.hashCode(), 1, Integer::sum) - 1;
    if (in.collisions > MOST_IN_A_CALL) {
      throw new IllegalArgumentException(
          "Too many items of a set or keys of a map share a hash code. Send fewer than 3,000 at a time.");
    }
  }
}
