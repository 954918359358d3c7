package io.github.mcpgraft;

import java.util.Optional;

/**
 * What the user did with a form.
 *
 * @param <T> what the form fills
 */
public final class Answer<T> {
  /** The user's choice. */
  public enum Action {
    /** They sent the form. */
    ACCEPT,
    /** They said no. */
    DECLINE,
    /** They closed it without choosing. */
    CANCEL
  }

  private final Action action;
  private final T value;

  /** An answer, for tests of a tool. The value is null unless the form was accepted. */
  public Answer(Action action, T value) {
    this.action = action;
    this.value = value;
  }

  /** The user's choice. */
  public Action action() {
    return action;
  }

  /** What they filled in, checked as a tool's arguments are; empty unless they accepted. */
  public Optional<T> value() {
    return Optional.ofNullable(value);
  }
}
