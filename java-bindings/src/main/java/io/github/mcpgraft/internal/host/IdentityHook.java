package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.AroundCall;

/** A hook inside which every call has a host's user. */
public interface IdentityHook extends AroundCall {}
