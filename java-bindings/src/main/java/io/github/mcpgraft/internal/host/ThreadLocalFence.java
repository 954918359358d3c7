package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.AroundCall;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.text.Format;
import java.util.Arrays;

/**
 * Puts a thread's locals back as they were before a call. Old code often keeps the current user or
 * data source in one, and relies on an interceptor, which tools bypass, to clear it.
 */
final class ThreadLocalFence implements AroundCall {
  private static final Object[] NONE = {};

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
        if (old != after[i + 1] && !isWorthKeeping(after[i + 1])) {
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

  /** Scratch space says nothing of a caller, and a forgotten connection would never be closed. */
  private static boolean isWorthKeeping(Object held) {
    String type = held.getClass().getName();
    return held instanceof AutoCloseable
        || held instanceof Reference
        || held instanceof Format
        || held instanceof Buffer
        || held instanceof byte[]
        || held instanceof char[]
        || type.contains(".netty.")
        || type.startsWith("java.math.BigDecimal$")
        || type.contains(".FloatingDecimal$");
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
