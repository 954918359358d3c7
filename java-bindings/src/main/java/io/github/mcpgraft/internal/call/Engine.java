package io.github.mcpgraft.internal.call;

import java.util.Map;

/** The native engine of one server. */
public interface Engine {
  /**
   * Runs a command that neither blocks nor waits, and returns its JSON answer.
   *
   * @throws IllegalArgumentException if the engine refuses it, with one problem a line
   * @throws IllegalStateException if the server is closed
   */
  Object command(String name, Map<String, Object> arguments);

  /** Runs a task on one of the server's workers. */
  void execute(Runnable task);
}
