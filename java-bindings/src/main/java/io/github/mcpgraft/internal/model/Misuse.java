package io.github.mcpgraft.internal.model;

/** Why something cannot be registered, and the fix. */
public final class Misuse extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** A message that follows the name of the tool and its method. */
  public Misuse(String message) {
    super(message);
  }

  /** The same, from a {@link String#format} pattern. */
  public Misuse(String pattern, Object... arguments) {
    this(String.format(pattern, arguments));
  }
}
