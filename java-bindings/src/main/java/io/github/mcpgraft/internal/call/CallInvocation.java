package io.github.mcpgraft.internal.call;

import io.github.mcpgraft.AroundCall;

/** An invocation, as our own hooks see it. */
public interface CallInvocation extends AroundCall.Invocation {
  /** The call behind it. */
  Call call();
}
