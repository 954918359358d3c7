package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.spec.ValueSpec;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What else changes in the step that adds a catalogue to a running server. */
public final class Replacement {
  /** The names of the tools that go. */
  public final Set<String> tools = new HashSet<>();

  /** How values are treated from now on; null to leave that. */
  public ValueSpec values;

  /** The engine's settings for keys and writers; null to leave them. */
  public Map<String, Object> callers;

  /** Further problems, asked for once the tools' own settings have been made. */
  public Supplier<List<String>> objections = Collections::emptyList;
}
