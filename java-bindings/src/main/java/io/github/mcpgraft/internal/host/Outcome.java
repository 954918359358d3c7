package io.github.mcpgraft.internal.host;

/** An argument through which a method can report that it has failed. */
public interface Outcome {
  /** Throws if the method has done so. */
  void check();
}
