package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;

/** One JTA transaction around a call, and so one persistence context until it is rendered. */
public final class JtaHook implements AroundCall {
  /** Where a server keeps its {@code UserTransaction}. */
  public static final String NAME = "java:comp/UserTransaction";

  private static final int NO_TRANSACTION = 6;

  private final Methods methods = new Methods();
  private final Object transaction;

  /** The hook for a {@code UserTransaction}, which stands for each thread's own. */
  public JtaHook(Object transaction) {
    this.transaction = transaction;
  }

  /** Whether this is a {@code UserTransaction}. */
  public static boolean takes(Object bean) {
    return Reflect.is(
        bean.getClass(),
        "javax.transaction.UserTransaction",
        "jakarta.transaction.UserTransaction");
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    if (isOpen()) {
      invocation.proceed();
      return;
    }
    methods.call(transaction, "begin");
    try {
      invocation.proceed();
      // JTA has no read-only mode, and code that blanks a field of an entity which it takes to be
      // detached would have that stored.
      methods.call(transaction, invocation.readOnly() ? "rollback" : "commit");
    } catch (Throwable failure) {
      boolean wasOpen = isOpen();
      if (wasOpen) {
        methods.call(transaction, "rollback");
      }
      boolean isUndone = wasOpen || failure.getClass().getSimpleName().equals("RollbackException");
      if (isUndone && !invocation.readOnly()) {
        HostCall.of(invocation).noteRollback();
      }
      throw failure;
    }
    HostCall.of(invocation).noteCommit();
  }

  private boolean isOpen() {
    return (Integer) methods.call(transaction, "getStatus") != NO_TRANSACTION;
  }
}
