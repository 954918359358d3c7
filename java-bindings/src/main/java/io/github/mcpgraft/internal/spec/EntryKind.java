package io.github.mcpgraft.internal.spec;

import java.util.Locale;

/** What a server's catalogue holds. */
public enum EntryKind {
  TOOL,
  RESOURCE,
  PROMPT;

  /** The engine's word for it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
