package io.github.mcpgraft.internal.model;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/** Asks Hibernate, EclipseLink and MyBatis what they have loaded, without loading it. */
public final class Lazy {
  private Lazy() {}

  private static Method initializer(Class<?> type) {
    boolean proxy = Reflect.is(type, "org.hibernate.proxy.HibernateProxy");
    return proxy ? Reflect.method(type, "getHibernateLazyInitializer") : null;
  }

  /** Loads the entity behind a proxy of this class; null if the class is no entity proxy. */
  public static Function<Object, Object> entityBehind(Class<?> type) {
    Method initializer = initializer(type);
    if (initializer == null) {
      return null;
    }
    Method entity = Reflect.method(initializer.getReturnType(), "getImplementation");
    return proxy -> Reflect.invoke(entity, Reflect.invoke(initializer, proxy));
  }

  /** Tells whether a value of this class is still unloaded; null if it never is. */
  public static Predicate<Object> unloaded(Class<?> type) {
    if (Reflect.isPlatform(type)) {
      return null;
    }
    Method initializer = initializer(type);
    if (initializer != null) {
      Method pending = Reflect.method(initializer.getReturnType(), "isUninitialized");
      return proxy -> (Boolean) Reflect.invoke(pending, Reflect.invoke(initializer, proxy));
    }
    Method loaded;
    if (Reflect.is(
        type,
        "org.hibernate.collection.spi.PersistentCollection",
        "org.hibernate.collection.PersistentCollection")) {
      loaded = Reflect.method(type, "wasInitialized");
    } else if (Reflect.is(type, "org.eclipse.persistence.indirection.IndirectContainer")) {
      loaded = Reflect.method(type, "isInstantiated");
    } else {
      return null;
    }
    return collection -> !(Boolean) Reflect.invoke(loaded, collection);
  }

  /**
   * Tells whether a bean of this class has yet to load a property; null unless it is one of
   * MyBatis's, which keep their pending loads in the proxy's handler.
   */
  public static BiPredicate<Object, String> pendingLoads(Class<?> type) {
    if (!Reflect.is(type, "org.apache.ibatis.executor.loader.WriteReplaceInterface")) {
      return null;
    }
    Field handler = field(type, "handler", "CGLIB$CALLBACK_0");
    return (bean, property) -> {
      Object callback = read(handler, bean);
      Object loads = read(field(callback.getClass(), "lazyLoader"), callback);
      return (Boolean)
          Reflect.invoke(
              Reflect.method(loads.getClass(), "hasLoader", String.class), loads, property);
    };
  }

  private static Field field(Class<?> type, String... names) {
    for (Field field : type.getDeclaredFields()) {
      for (String name : names) {
        if (field.getName().equals(name)) {
          return Reflect.open(field);
        }
      }
    }
    throw new IllegalStateException(
        type + " has no field " + names[0] + " to tell what is loaded.");
  }

  private static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw Reflect.rethrow(e);
    }
  }
}
