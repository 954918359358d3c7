package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.bind.Signature;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Holds the number, or the flag, that a write returns to what the team expects. */
final class RowCount {
  /** The write may have changed other rows, and only the host knows whether it was rolled back. */
  static final String ADVICE =
      " Part of the work may have been done, so check the current state before trying again.";

  private RowCount() {}

  /**
   * The count that this call should give. It is taken first, since the method may change the list.
   */
  static long expected(EntrySpec spec, Signature.Bound arguments) {
    if (spec.rowPerItemOf == null) {
      return spec.expectedRows;
    }
    Object list = arguments.get(spec.rowPerItemOf);
    Set<Object> distinct =
        list instanceof Collection ? new HashSet<>((Collection<?>) list) : new HashSet<>();
    for (int i = 0; list != null && list.getClass().isArray() && i < Array.getLength(list); i++) {
      distinct.add(Array.get(list, i));
    }
    return distinct.size();
  }

  /** A sentence for a count that is as expected. */
  static String check(Object payload, long expected) {
    if (payload instanceof Boolean) {
      if ((Boolean) payload) {
        return "The call succeeded.";
      }
      throw new ToolException("The method reported failure." + ADVICE);
    }
    if (!(payload instanceof Number)) {
      throw new ToolException("The method ran, but gave no row count." + ADVICE);
    }
    long count = ((Number) payload).longValue();
    if (expected < 0 ? count < 1 : count != expected) {
      throw new ToolException(
          String.format(
              "The method reported %s affected, but %s should have been.%s",
              rows(count), expected < 0 ? "at least 1" : expected, ADVICE));
    }
    return "The call succeeded: " + rows(count) + " affected.";
  }

  private static String rows(long count) {
    return count == 1 ? "1 row" : count + " rows";
  }
}
