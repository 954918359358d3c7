package io.github.mcpgraft.spring;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.host.JpaSessionHook;
import io.github.mcpgraft.internal.host.TransactionHook;
import org.springframework.transaction.PlatformTransactionManager;

/** Ready-made hooks, for the server's or one tool's {@code aroundCall}. */
public final class SpringHooks {
  private SpringHooks() {}

  /**
   * Keeps a JPA session open until the result is rendered, so that the lazy relations which {@code
   * outputs} names can load. An application with Spring's open-in-view interceptor gets it unasked.
   *
   * @param entityManagerFactory a javax or jakarta {@code EntityManagerFactory}
   */
  public static AroundCall jpaSession(Object entityManagerFactory) {
    return JpaSessionHook.of(entityManagerFactory);
  }

  /**
   * Runs the call in one transaction, which rolls back whenever the call fails: by an exception, a
   * declared envelope or a row count. It is read-only for a read-only tool.
   */
  public static AroundCall transaction(PlatformTransactionManager manager) {
    return TransactionHook.of(manager);
  }
}
