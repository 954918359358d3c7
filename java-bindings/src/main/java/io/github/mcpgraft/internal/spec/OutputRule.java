package io.github.mcpgraft.internal.spec;

/** One thing said of some properties of a class, or of a tool's rows. */
public final class OutputRule {
  /** What is said. */
  public enum Action {
    SHOW_ONLY,
    REVEAL,
    HIDE,
    MASK,
    LABELS
  }

  /** Null in a tool's own rule. */
  public final Class<?> type;

  public final Action action;
  public final String[] paths;

  /** The characters that a mask keeps at each end, or codes and labels in pairs. */
  public final Object[] arguments;

  public OutputRule(Class<?> type, Action action, String[] paths, Object... arguments) {
    this.type = type;
    this.action = action;
    this.paths = paths.clone();
    this.arguments = arguments.clone();
  }
}
