package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.AroundCall;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/** One transaction around a call. */
public final class TransactionHook {
  private TransactionHook() {}

  /** The hook. */
  public static AroundCall of(PlatformTransactionManager manager) {
    return invocation -> {
      DefaultTransactionDefinition definition = new DefaultTransactionDefinition();
      definition.setName(invocation.name());
      definition.setReadOnly(invocation.readOnly());
      TransactionStatus transaction = manager.getTransaction(definition);
      try {
        invocation.proceed();
      } catch (Throwable failure) {
        manager.rollback(transaction);
        if (!invocation.readOnly()) {
          HostCall.of(invocation).noteRollback();
        }
        throw failure;
      }
      manager.commit(transaction);
      HostCall.of(invocation).noteCommit();
    };
  }
}
