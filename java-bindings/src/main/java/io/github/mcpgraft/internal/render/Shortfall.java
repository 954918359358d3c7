package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.call.Call;
import java.util.ArrayList;
import java.util.List;

/** What a result lacks because it reached its budget, from the innermost loss outwards. */
final class Shortfall {
  /** Room for the sentence and for the brackets still open. */
  static final int RESERVE = 1000;

  private static final int MOST_CLAUSES = 3;
  private static final int LONGEST_NAME = 24;

  private final List<String> clauses = new ArrayList<>();

  void add(String clause) {
    if (clauses.size() == MOST_CLAUSES) {
      clauses.remove(0);
    }
    clauses.add(clause);
  }

  /** Notes that only some of a value is there; {@code total} is negative if unknown. */
  void addCount(Slot slot, int shown, long total, String unit) {
    String name = slot.name.substring(0, Math.min(slot.name.length(), LONGEST_NAME));
    add(
        total < 0
            ? name + " has only its first " + shown + " " + unit
            : name
                + " has "
                + shown
                + " of its "
                + total
                + " "
                + unit
                + ", so "
                + (total - shown)
                + " are missing");
  }

  /**
   * Gives the note, and tells the engine, which puts a tool's way to the rest in its last sentence.
   */
  String report(Call call, int budget) {
    call.query("cut");
    return "Truncated at "
        + budget
        + " bytes: "
        + String.join("; ", clauses)
        + ". Ask for less at a time.";
  }
}
