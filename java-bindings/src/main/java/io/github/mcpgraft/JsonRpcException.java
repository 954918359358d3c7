package io.github.mcpgraft;

import java.util.Objects;

/**
 * Answers with a JSON-RPC error, which is for the client program. A failure that the model should
 * read is a {@link ToolException}.
 */
public class JsonRpcException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int code;

  /** An error. Codes of your own lie outside -32768 to -32000. */
  public JsonRpcException(int code, String message) {
    super(Objects.requireNonNull(message, "message"));
    this.code = code;
  }

  /** The error's code. */
  public int code() {
    return code;
  }
}
