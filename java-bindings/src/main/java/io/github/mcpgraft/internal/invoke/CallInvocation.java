package io.github.mcpgraft.internal.invoke;

import io.github.mcpgraft.AroundCall;

/** An invocation, as our own hooks see it. */
public interface CallInvocation extends AroundCall.Invocation {
  /** The call behind it. */
  Call call();
}
