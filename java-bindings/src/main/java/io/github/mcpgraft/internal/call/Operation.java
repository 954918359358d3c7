package io.github.mcpgraft.internal.call;

/** Code that the engine can run by number. */
public interface Operation {
  /**
   * Reads the call's input and writes its reply. What it throws is logged, and reported as a
   * failure.
   */
  void run(Call call) throws Throwable;
}
