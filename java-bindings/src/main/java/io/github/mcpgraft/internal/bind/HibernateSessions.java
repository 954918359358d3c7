package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.function.Supplier;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The Hibernate sessions, native or behind JPA, that Spring has bound to this thread. */
final class HibernateSessions {
  private static final boolean POSSIBLE =
      HostClasses.linked(
              "org.springframework.transaction.support.TransactionSynchronizationManager")
          != null;

  private HibernateSessions() {}

  /**
   * Has the session that holds an entity forget all that was copied with it, as {@code
   * Session.update} refuses a copy of what it holds.
   *
   * @param unloaded the lazy relations of the copy, which stay readable
   * @return reads the entity as that session has it later; null if none holds it
   */
  static Supplier<Object> release(
      Object entity, Collection<Object> copied, Collection<Object> unloaded) {
    if (!POSSIBLE) {
      return null;
    }
    for (Object holder : TransactionSynchronizationManager.getResourceMap().values()) {
      Object session = sessionIn(holder);
      if (session != null && holds(session, entity)) {
        Object name = with(session, "getEntityName", entity);
        Object id = with(session, "getIdentifier", entity);
        copied.stream()
            .filter(each -> holds(session, each))
            .forEach(each -> with(session, "evict", each));
        unloaded.forEach(lazy -> keepReadable(session, lazy));
        return () -> Reflect.invoke(getter(session), session, name, id);
      }
    }
    return null;
  }

  private static Object sessionIn(Object holder) {
    String name = holder.getClass().getName();
    Object session = null;
    if (name.matches("org\\.springframework\\.orm\\..*\\.SessionHolder")) {
      session = Reflect.call(holder, "getSession");
    } else if (name.equals("org.springframework.orm.jpa.EntityManagerHolder")) {
      session = Reflect.call(Reflect.call(holder, "getEntityManager"), "getDelegate");
    }
    return session != null && Reflect.is(session.getClass(), "org.hibernate.Session")
        ? session
        : null;
  }

  /** {@code Session.contains} would throw, and doom the transaction, for what is no entity. */
  private static boolean holds(Object session, Object entity) {
    return (Boolean) with(Reflect.call(session, "getPersistenceContext"), "isEntryFor", entity);
  }

  /** An id is a {@code Serializable} up to Hibernate 5, and an {@code Object} after. */
  private static Method getter(Object session) {
    Method old = Reflect.method(session.getClass(), "get", String.class, Serializable.class);
    return old != null
        ? old
        : Reflect.method(session.getClass(), "get", String.class, Object.class);
  }

  /**
   * A proxy can join the session again. A collection cannot without its owner, so it gets what
   * {@code hibernate.enable_lazy_load_no_trans} would give it: a session of its own when it is
   * read.
   */
  private static void keepReadable(Object session, Object lazy) {
    if (Lazy.entityBehind(lazy.getClass()) != null) {
      with(Reflect.call(session, "getPersistenceContext"), "reassociateIfUninitializedProxy", lazy);
      return;
    }
    Object factory = Reflect.call(session, "getFactory");
    if (Reflect.method(factory.getClass(), "getUuid") != null) {
      set(lazy, "sessionFactoryUuid", Reflect.call(factory, "getUuid"));
      set(lazy, "allowLoadOutsideTransaction", true);
    }
  }

  private static void set(Object target, String name, Object value) {
    for (Class<?> type : Reflect.supertypes(target.getClass())) {
      for (Field field : type.getDeclaredFields()) {
        try {
          if (field.getName().equals(name)) {
            Reflect.open(field).set(target, value);
          }
        } catch (IllegalAccessException failure) {
          throw Reflect.rethrow(failure);
        }
      }
    }
  }

  private static Object with(Object target, String method, Object argument) {
    return Reflect.invoke(
        Reflect.method(target.getClass(), method, Object.class), target, argument);
  }
}
