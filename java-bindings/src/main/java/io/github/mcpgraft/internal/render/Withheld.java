package io.github.mcpgraft.internal.render;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names of the values that one result lacks, each once, with the reason. */
final class Withheld {
  /** Why a value is missing. */
  enum Reason {
    SECRET("sensitive"),
    HIDDEN("not for callers"),
    UNREADABLE("no form in JSON"),
    UNWRITTEN("its serializer writes no such key"),
    UNLOADED("not loaded"),
    CYCLE("leads back to an enclosing object");

    private final String words;

    Reason(String words) {
      this.words = words;
    }
  }

  private static final int MOST_NAMES = 100;
  private static final int LONGEST_NAME = 64;

  private final Map<Reason, Set<String>> names = new EnumMap<>(Reason.class);
  private int count;
  private boolean more;

  void add(String name, Reason reason) {
    Set<String> known = names.computeIfAbsent(reason, unused -> new LinkedHashSet<>());
    String shown = name.substring(0, Math.min(name.length(), LONGEST_NAME));
    if (count < MOST_NAMES) {
      count += known.add(shown) ? 1 : 0;
    } else {
      more |= !known.contains(shown);
    }
  }

  String sentence() {
    List<String> clauses = new ArrayList<>();
    names.forEach(
        (reason, some) -> {
          if (!some.isEmpty()) {
            // A map's key may be a secret itself, and is a user's text.
            clauses.add(Secrets.scrub(String.join(", ", some)) + " (" + reason.words + ")");
          }
        });
    return "Withheld from this result: "
        + String.join("; ", clauses)
        + (more ? "; and more." : ".");
  }
}
