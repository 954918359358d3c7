package io.github.mcpgraft.internal.invoke;

import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;

/** A call, as the code that drives it sees it. */
interface RunningCall extends Call {
  boolean hasReply();

  void discardReply();

  boolean isSettled();

  void resumeAfter(CompletionStage<?> stage, BiConsumer<Object, Throwable> step);
}
