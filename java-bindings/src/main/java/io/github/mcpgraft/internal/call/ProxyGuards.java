package io.github.mcpgraft.internal.call;

import java.util.Set;

/** The guards that a proxy of the host's puts in front of a method. */
public interface ProxyGuards {
  /** Whether there are any that can be asked without calling the method. */
  boolean canRehearse();

  /** Asks them, and throws their refusal. */
  void rehearse(Object[] arguments);

  /** The names by which they refer to arguments; null if they may look at any. */
  Set<String> argumentsRead();
}
