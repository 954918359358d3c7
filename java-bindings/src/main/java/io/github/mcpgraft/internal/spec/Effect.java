package io.github.mcpgraft.internal.spec;

import java.util.Locale;

/** What a tool says that it changes. */
public enum Effect {
  READ_ONLY,
  WRITES,
  DESTRUCTIVE;

  /** The engine's word for it. */
  @Override
  public String toString() {
    return this == READ_ONLY ? "readOnly" : name().toLowerCase(Locale.ROOT);
  }
}
