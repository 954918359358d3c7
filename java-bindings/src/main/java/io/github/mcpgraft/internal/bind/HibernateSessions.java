package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Reflect;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The native Hibernate sessions that Spring has bound to this thread. */
final class HibernateSessions {
  private static final boolean POSSIBLE =
      HostClasses.linked(
              "org.springframework.transaction.support.TransactionSynchronizationManager")
          != null;

  private HibernateSessions() {}

  /** Has them forget an entity, as {@code Session.update} refuses a copy of one that they hold. */
  static void evict(Object entity) {
    if (!POSSIBLE) {
      return;
    }
    for (Object holder : TransactionSynchronizationManager.getResourceMap().values()) {
      if (holder.getClass().getName().matches("org\\.springframework\\.orm\\..*\\.SessionHolder")) {
        Object session = Reflect.call(holder, "getSession");
        // Session.contains would throw, and doom the transaction, for what is no entity.
        if ((Boolean) with(Reflect.call(session, "getPersistenceContext"), "isEntryFor", entity)) {
          with(session, "evict", entity);
        }
      }
    }
  }

  private static Object with(Object target, String method, Object argument) {
    return Reflect.invoke(
        Reflect.method(target.getClass(), method, Object.class), target, argument);
  }
}
