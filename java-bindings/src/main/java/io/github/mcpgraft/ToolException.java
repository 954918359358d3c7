package io.github.mcpgraft;

/** Fails a call with a message that the caller always sees, whatever its cause. */
public class ToolException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** A failure in words fit for the caller. */
  public ToolException(String shownMessage) {
    super(shownMessage);
  }

  /** A failure in words fit for the caller. The cause is never shown. */
  public ToolException(String shownMessage, Throwable cause) {
    super(shownMessage, cause);
  }
}
