package io.github.mcpgraft.internal.mapper;

import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A method of any visibility that is found by its name, in whatever object it is called on; a
 * static one, given a class. Code that runs for each value keeps its own, which spares a look-up.
 */
final class NamedMethod {
  private final String names;
  private final Map<Class<?>, Found> byOwner = new ConcurrentHashMap<>(2);

  /** Most are only ever called in one way. Threads may race, and any that they see is whole. */
  private Found first;

  /** The name may list alternatives, as in {@code "getConfig|config"}. */
  NamedMethod(String names) {
    this.names = names;
  }

  /** Calls the one that takes these arguments. */
  @SuppressWarnings("unchecked")
  <T> T call(Object target, Object... arguments) {
    Method method = find(target, arguments);
    if (method == null) {
      throw Internals.lacking(target, names);
    }
    return (T) Reflect.invoke(method, target, arguments);
  }

  /** Whether there is one that takes these arguments. */
  boolean isIn(Object target, Object... arguments) {
    return find(target, arguments) != null;
  }

  private Method find(Object target, Object[] arguments) {
    Class<?> owner = Internals.classOf(target);
    Found known = first;
    return known != null && known.isFor(owner, arguments) ? known.method : other(owner, arguments);
  }

  private Method other(Class<?> owner, Object[] arguments) {
    Found latest = byOwner.get(owner);
    for (Found found = latest; found != null; found = found.next) {
      if (found.isFor(owner, arguments)) {
        return found.method;
      }
    }
    // A race loses an entry, which is then searched for again.
    Found found = new Found(search(owner, arguments), owner, arguments, latest);
    byOwner.put(owner, found);
    first = first == null ? found : first;
    return found.method;
  }

  private Method search(Class<?> owner, Object[] arguments) {
    for (String name : names.split("\\|")) {
      for (Class<?> type : Reflect.supertypes(owner)) {
        Method best = null;
        for (Method method : type.getDeclaredMethods()) {
          if (method.getName().equals(name)
              && takes(method, arguments)
              && (best == null || isNarrower(method, best))) {
            best = method;
          }
        }
        if (best != null) {
          return Reflect.open(best);
        }
      }
    }
    return null;
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    boolean fits = types.length == arguments.length;
    for (int i = 0; fits && i < types.length; i++) {
      fits =
          arguments[i] == null
              ? !types[i].isPrimitive()
              : Kind.boxed(types[i]).isInstance(arguments[i]);
    }
    return fits;
  }

  private static boolean isNarrower(Method method, Method other) {
    boolean narrower = true;
    for (int i = 0; i < method.getParameterCount(); i++) {
      narrower &= other.getParameterTypes()[i].isAssignableFrom(method.getParameterTypes()[i]);
    }
    return narrower;
  }

  /** What a search gave for an owner and arguments of certain classes, and the searches before. */
  private static final class Found {
    /** Null if there is none. */
    final Method method;

    final Found next;
    private final Class<?> owner;
    private final Class<?>[] classes;

    Found(Method method, Class<?> owner, Object[] arguments, Found next) {
      this.method = method;
      this.owner = owner;
      this.next = next;
      classes = Arrays.stream(arguments).map(Found::typeOf).toArray(Class<?>[]::new);
    }

    boolean isFor(Class<?> type, Object[] arguments) {
      boolean same = type == owner && arguments.length == classes.length;
      for (int i = 0; same && i < classes.length; i++) {
        same = classes[i] == typeOf(arguments[i]);
      }
      return same;
    }

    private static Class<?> typeOf(Object argument) {
      return argument == null ? null : argument.getClass();
    }
  }
}
