package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.bridge.NativeFields;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Takes back what an operation leaves in thread-locals. Old code often keeps the current user or
 * data source in one, and relies on an interceptor, which tools bypass, to clear it.
 */
public final class ThreadLocalFence implements Supplier<AutoCloseable> {
  private static final Object[] NONE = {};

  private final ThreadValues values = new ThreadValues();
  private final AutoCloseable nothingBefore = new Before(null, null, null, null);

  private final Set<ThreadLocal<?>> kept;

  /** A fence that leaves these thread-locals alone. */
  public ThreadLocalFence(Set<ThreadLocal<?>> kept) {
    this.kept = kept;
  }

  /** The thread-local in a static field, which may be private. */
  public static ThreadLocal<?> declaredIn(Class<?> owner, String field) {
    for (Field declared : owner.getDeclaredFields()) {
      if (declared.getName().equals(field)
          && Modifier.isStatic(declared.getModifiers())
          && ThreadLocal.class.isAssignableFrom(declared.getType())) {
        return (ThreadLocal<?>) Reflect.read(declared, null);
      }
    }
    throw new Misuse(owner.getName() + " has no static ThreadLocal named " + field + ".");
  }

  /** Notes what this thread holds. Closing the result takes back what has been added since. */
  @Override
  public AutoCloseable get() {
    Before before = note(Tables.of(true), note(Tables.of(false), null));
    return before == null ? nothingBefore : before;
  }

  private Before note(Object[] table, Before noted) {
    Before first = noted;
    for (Object entry : table) {
      Object value = entry == null ? null : Tables.valueOf(entry);
      if (value != null && !values.stays(value) && !kept.contains(((Reference<?>) entry).get())) {
        first = new Before(((Reference<?>) entry).get(), value, values.undoFor(value), first);
      }
    }
    return first;
  }

  /** What one thread-local held before the operation, and the list of the others. */
  private final class Before implements AutoCloseable {
    final Object local;
    final Object value;
    final Runnable undo;
    final Before next;

    Before(Object local, Object value, Runnable undo, Before next) {
      this.local = local;
      this.value = value;
      this.undo = undo;
      this.next = next;
    }

    @Override
    public void close() {
      for (Before held = this; held != null; held = held.next) {
        if (held.undo != null) {
          held.undo.run();
        }
      }
      // Changing a thread-local moves entries in its table, so the changes wait for the search.
      for (Before due = changed(Tables.of(true), changed(Tables.of(false), null));
          due != null;
          due = due.next) {
        due.restore();
      }
    }

    private Before changed(Object[] table, Before found) {
      Before first = found;
      for (Object entry : table) {
        Object now = entry == null ? null : Tables.valueOf(entry);
        Object owner = now == null || values.stays(now) ? null : ((Reference<?>) entry).get();
        if (owner != null && !kept.contains(owner)) {
          Object old = heldBy(owner);
          if (old != now && !values.reduceToResources(now)) {
            first = new Before(owner, old, null, first);
          }
        }
      }
      return first;
    }

    private Object heldBy(Object owner) {
      Before held = this;
      while (held != null && held.local != owner) {
        held = held.next;
      }
      return held == null ? null : held.value;
    }

    @SuppressWarnings("unchecked")
    private void restore() {
      if (value == null) {
        ((ThreadLocal<?>) local).remove();
      } else {
        ((ThreadLocal<Object>) local).set(value);
      }
    }
  }

  /** The JDK's private tables of thread-locals, which are alike from JDK 8 to 25. */
  private static final class Tables {
    private static final Class<?> MAP = field(Thread.class, "threadLocals").getType();
    private static final MethodHandle OWN = getter(Thread.class, "threadLocals");
    private static final MethodHandle INHERITABLE = getter(Thread.class, "inheritableThreadLocals");
    private static final MethodHandle TABLE = getter(MAP, "table");
    private static final MethodHandle VALUE =
        getter(field(MAP, "table").getType().getComponentType(), "value");

    static Object[] of(boolean inheritable) {
      Object thread = Thread.currentThread();
      try {
        Object map =
            inheritable
                ? (Object) INHERITABLE.invokeExact(thread)
                : (Object) OWN.invokeExact(thread);
        return map == null ? NONE : (Object[]) (Object) TABLE.invokeExact(map);
      } catch (Throwable failure) {
        throw Reflect.rethrow(failure);
      }
    }

    static Object valueOf(Object entry) {
      try {
        return (Object) VALUE.invokeExact(entry);
      } catch (Throwable failure) {
        throw Reflect.rethrow(failure);
      }
    }

    private static Field field(Class<?> type, String name) {
      try {
        return type.getDeclaredField(name);
      } catch (NoSuchFieldException unknownJdk) {
        throw new IllegalStateException(
            "This JDK keeps thread-locals in an unknown way, so a call's user could reach the next"
                + " caller. Clear them in an around-call hook, and add keepThreadLocals().",
            unknownJdk);
      }
    }

    private static MethodHandle getter(Class<?> type, String name) {
      try {
        return MethodHandles.lookup()
            .unreflectGetter(NativeFields.open(field(type, name)))
            .asType(MethodType.methodType(Object.class, Object.class));
      } catch (IllegalAccessException cannotHappen) {
        throw new IllegalStateException(cannotHappen);
      }
    }
  }
}
