package io.github.mcpgraft.javaee;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.host.JtaHook;
import io.github.mcpgraft.internal.model.Jndi;

/** Ready-made hooks, for the server's or one tool's {@code aroundCall}. */
public final class JavaEeHooks {
  private JavaEeHooks() {}

  /**
   * Runs the call in one JTA transaction, which lasts until the result is rendered, so that the
   * lazy relations which {@code outputs} names can load. It rolls back whenever the call fails, and
   * always for a read-only tool.
   */
  public static AroundCall transaction() {
    return new JtaHook(Jndi.get(JtaHook.NAME));
  }
}
