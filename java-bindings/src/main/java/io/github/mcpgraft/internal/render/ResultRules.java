package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Scope;

/** What a team has said of one tool's result. */
public final class ResultRules {
  /** The paths, from one row. */
  public final Selection selection = new Selection();

  /** The class of a row, where the method does not declare it; or null. */
  public Class<?> rows;

  /** The tool is declared to change nothing. */
  public boolean readOnly;

  /** Whether the result is sent as structured content. */
  public boolean structured;

  /** The scope under the method's {@code @JsonView}, or null. */
  public Scope view;

  /** Its text is not searched for secrets. */
  public boolean revealsText;

  /** The note on what is withheld goes inside the JSON, since that is all that will be sent. */
  public boolean notesInside;
}
