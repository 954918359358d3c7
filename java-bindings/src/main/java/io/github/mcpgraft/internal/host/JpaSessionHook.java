package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Binds an {@code EntityManager} to the thread, as Spring's open-in-view interceptor does. */
public final class JpaSessionHook implements AroundCall {
  private final Object factory;
  private final Method open;
  private final Method close;
  private final Constructor<?> holder;

  private JpaSessionHook(Object factory) throws ReflectiveOperationException {
    this.factory = factory;
    // Spring's own signature tells whether this is javax or jakarta.
    Class<?> holderType = Class.forName("org.springframework.orm.jpa.EntityManagerHolder");
    Class<?> manager = holderType.getMethod("getEntityManager").getReturnType();
    Class<?> factoryType = manager.getMethod("getEntityManagerFactory").getReturnType();
    if (!factoryType.isInstance(factory)) {
      throw new IllegalArgumentException(
          "jpaSession(...) needs a " + factoryType.getName() + ", but was given " + factory + ".");
    }
    holder = holderType.getConstructor(manager);
    open = factoryType.getMethod("createEntityManager");
    close = manager.getMethod("close");
  }

  /** The hook for an {@code EntityManagerFactory}. */
  public static AroundCall of(Object factory) {
    try {
      return new JpaSessionHook(factory);
    } catch (ReflectiveOperationException | LinkageError absent) {
      throw new IllegalStateException("jpaSession(...) needs spring-orm and JPA.", absent);
    }
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    if (TransactionSynchronizationManager.hasResource(factory)) {
      invocation.proceed();
      return;
    }
    Object manager = Reflect.invoke(open, factory);
    try {
      TransactionSynchronizationManager.bindResource(factory, holder.newInstance(manager));
      invocation.proceed();
    } finally {
      TransactionSynchronizationManager.unbindResourceIfPossible(factory);
      Reflect.invoke(close, manager);
    }
  }
}
