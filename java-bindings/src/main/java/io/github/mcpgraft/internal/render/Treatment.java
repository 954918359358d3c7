package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Misuse;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** What a team has said of one property of its results. */
public final class Treatment {
  /** What a mask puts in place of the hidden characters, however many they are. */
  public static final String MASK = "****";

  /** Shown, though its name is a secret's or the host has a serializer for it. */
  public boolean revealed;

  /** Never shown. */
  public boolean hidden;

  /** The labels of its codes, or null. */
  public Choices labels;

  boolean masked;
  private int keepFirst;
  private int keepLast;

  /** Shows only so many characters at each end. */
  public void mask(int first, int last) {
    if (first < 0 || last < 0) {
      throw new Misuse("a mask cannot keep a negative number of characters.");
    }
    masked = true;
    keepFirst = first;
    keepLast = last;
  }

  /** Takes in a narrower rule, which wins where both speak. */
  void add(Treatment narrower) {
    revealed |= narrower.revealed;
    hidden = narrower.hidden || (hidden && !narrower.revealed);
    labels = narrower.labels != null ? narrower.labels : labels;
    if (narrower.masked) {
      mask(narrower.keepFirst, narrower.keepLast);
    }
  }

  /** What it says, in the engine's form. */
  Map<String, Object> describe() {
    Map<String, Object> codes = labels == null ? null : new HashMap<>();
    for (int i = 0; labels != null && i < labels.values.size(); i++) {
      codes.put(Choices.code(labels.values.get(i)), labels.labels.get(i).toString());
    }
    return Json.object(
        "revealed", revealed ? true : null,
        "hidden", hidden ? true : null,
        "mask", masked ? Arrays.asList(keepFirst, keepLast) : null,
        "labels", codes);
  }

  String applyMask(String text) {
    if (text.codePointCount(0, text.length()) <= (long) keepFirst + keepLast) {
      return text.isEmpty() ? text : MASK;
    }
    return text.substring(0, text.offsetByCodePoints(0, keepFirst))
        + MASK
        + text.substring(text.offsetByCodePoints(text.length(), -keepLast));
  }
}
