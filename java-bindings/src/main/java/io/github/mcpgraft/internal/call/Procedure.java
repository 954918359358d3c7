package io.github.mcpgraft.internal.call;

/** A user's tool, resource or prompt, in the steps that run inside the around-call hooks. */
public interface Procedure {
  /**
   * Binds the arguments and calls the method. A {@code CompletionStage} is awaited without a
   * thread.
   */
  Object invoke(Call call) throws Throwable;

  /** Writes the reply. It throws if the result reports a failure, so that hooks can roll back. */
  void render(Call call, Object result) throws Throwable;

  /** Writes the reply for what a step or a hook threw. */
  void fail(Call call, Throwable failure);
}
