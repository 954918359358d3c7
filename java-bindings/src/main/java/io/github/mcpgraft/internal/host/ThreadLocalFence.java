package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.AroundCall;
import java.io.Serializable;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.security.Principal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * Takes back the data that a call leaves in thread-locals. Old code often keeps the current user or
 * data source in one, and relies on an interceptor, which tools bypass, to clear it. Anything else
 * stays: it may be a session that a filter has yet to commit and close.
 */
final class ThreadLocalFence implements AroundCall {
  private static final Object[] NONE = {};
  private static final int MAX_DEPTH = 3;

  private final Field[] maps = {
    open(Thread.class, "threadLocals"), open(Thread.class, "inheritableThreadLocals")
  };
  private final Field table = open(maps[0].getType(), "table");
  private final Field value = open(table.getType().getComponentType(), "value");

  private ThreadLocalFence() throws NoSuchFieldException {}

  /** Null on JDK 16 and later, unless {@code java.lang} is opened. */
  static AroundCall ifPossible() {
    try {
      return new ThreadLocalFence();
    } catch (NoSuchFieldException | RuntimeException closed) {
      return null;
    }
  }

  private static Field open(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    Object[] before = snapshot();
    try {
      invocation.proceed();
    } finally {
      Object[] after = snapshot();
      for (int i = 0; i < after.length && after[i] != null; i += 2) {
        boolean inPlace = i < before.length && before[i] == after[i];
        Object old = inPlace ? before[i + 1] : valueOf(after[i], before);
        // A library that replaced its map may have changed the old one first.
        boolean isStale = old instanceof Map || old instanceof Collection;
        if (old != after[i + 1] && !isStale && isData(after[i + 1], MAX_DEPTH)) {
          restore(after[i], old);
        }
      }
    }
  }

  /** Each thread-local that has a value, followed by that value. Nulls may pad the end. */
  private Object[] snapshot() throws IllegalAccessException {
    Object[] pairs = NONE;
    int size = 0;
    for (Field field : maps) {
      Object map = field.get(Thread.currentThread());
      for (Object entry : map == null ? NONE : (Object[]) table.get(map)) {
        Object local = entry == null ? null : ((Reference<?>) entry).get();
        Object held = local == null ? null : value.get(entry);
        if (held != null) {
          pairs = size < pairs.length ? pairs : Arrays.copyOf(pairs, size * 4 + 8);
          pairs[size++] = local;
          pairs[size++] = held;
        }
      }
    }
    return pairs;
  }

  private static Object valueOf(Object local, Object[] pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i] == local) {
        return pairs[i + 1];
      }
    }
    return null;
  }

  private static boolean isData(Object held, int depth) {
    String type = held == null ? "" : held.getClass().getName();
    if (type.startsWith("org.hibernate.") || held instanceof AutoCloseable) {
      return false;
    }
    Object items = held instanceof Map ? ((Map<?, ?>) held).values() : held;
    if (items instanceof Collection) {
      return depth > 0
          && Arrays.stream(((Collection<?>) items).toArray())
              .allMatch(item -> isData(item, depth - 1));
    }
    if (held == null
        || held instanceof String
        || held instanceof Number
        || held instanceof Boolean) {
      return true;
    }
    // What the JDK makes serializable beyond those is scratch space, such as formats and arrays.
    boolean isOwn = !type.startsWith("java.") && !type.startsWith("[") && !(held instanceof Proxy);
    return held instanceof Principal
        || held instanceof UUID
        || held instanceof Locale
        || (isOwn && held instanceof Serializable);
  }

  @SuppressWarnings("unchecked")
  private static void restore(Object local, Object old) {
    if (old == null) {
      ((ThreadLocal<?>) local).remove();
    } else {
      ((ThreadLocal<Object>) local).set(old);
    }
  }
}
