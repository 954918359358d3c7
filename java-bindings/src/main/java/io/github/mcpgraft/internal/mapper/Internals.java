package io.github.mcpgraft.internal.mapper;

import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Reaches into a JSON library by name, whatever its version. A name may list alternatives, as in
 * {@code "getConfig|config"}. What is needed and missing stops registration: a guess could leak.
 */
final class Internals {
  /** By class and name. Each value that a mapper handles makes a dozen look-ups. */
  private final Map<Class<?>, Map<String, Found>> methods = new ConcurrentHashMap<>();

  /** Calls a method of any visibility that takes these arguments; a static one, given a class. */
  @SuppressWarnings("unchecked")
  <T> T call(Object target, String names, Object... arguments) {
    Method method = find(target, names, arguments);
    if (method == null) {
      throw lacking(target, names);
    }
    return (T) Reflect.invoke(method, target, arguments);
  }

  /** Whether there is such a method. */
  boolean has(Object target, String names, Object... arguments) {
    return find(target, names, arguments) != null;
  }

  /** The result of a method that takes nothing, or null where this version lacks it. */
  <T> T optional(Object target, String names) {
    return has(target, names) ? call(target, names) : null;
  }

  private Method find(Object target, String names, Object[] arguments) {
    Class<?> owner = classOf(target);
    Map<String, Found> byName = methods.get(owner);
    if (byName == null) {
      byName = methods.computeIfAbsent(owner, unused -> new ConcurrentHashMap<>());
    }
    Found first = byName.get(names);
    for (Found found = first; found != null; found = found.next) {
      if (found.isFor(arguments)) {
        return found.method;
      }
    }
    // A race loses an entry, which is then searched for again.
    Found found = new Found(search(owner, names, arguments), arguments, first);
    byName.put(names, found);
    return found.method;
  }

  private static Method search(Class<?> owner, String names, Object[] arguments) {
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

  /** The value of a field of any visibility; of a static one, given a class. */
  static <T> T field(Object target, String names) {
    if (declared(target, names) == null) {
      throw lacking(target, names);
    }
    return optionalField(target, names);
  }

  /** The same, or null where this version lacks the field. */
  @SuppressWarnings("unchecked")
  static <T> T optionalField(Object target, String names) {
    Field field = declared(target, names);
    try {
      return field == null ? null : (T) Reflect.open(field).get(target);
    } catch (IllegalAccessException e) {
      throw Reflect.rethrow(e);
    }
  }

  private static Field declared(Object target, String names) {
    for (String name : names.split("\\|")) {
      for (Class<?> type : Reflect.supertypes(classOf(target))) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getName().equals(name)) {
            return field;
          }
        }
      }
    }
    return null;
  }

  private static Class<?> classOf(Object target) {
    return target instanceof Class ? (Class<?>) target : target.getClass();
  }

  private static Misuse lacking(Object target, String names) {
    return new Misuse(
        "the host's JSON mapper cannot be asked, since %s has no %s."
            + " This version of its library is not supported; name another mapper with"
            + " jsonMapper(...).",
        classOf(target).getName(), names);
  }

  /** The library's answer; null if it fails, as it would if the application sent this class. */
  static <T> T unlessItFails(Supplier<T> question) {
    try {
      return question.get();
    } catch (Misuse unsupported) {
      throw unsupported;
    } catch (Exception failure) {
      return null;
    }
  }

  /** The items of an array, collection or iterator; none for null. */
  static List<Object> items(Object many) {
    if (many == null) {
      return Collections.emptyList();
    }
    if (many instanceof Iterator) {
      List<Object> items = new ArrayList<>();
      ((Iterator<?>) many).forEachRemaining(items::add);
      return items;
    }
    return many instanceof Object[]
        ? Arrays.asList((Object[]) many)
        : new ArrayList<>((Collection<?>) many);
  }

  /** Whether an object is of, or extends, a class with one of these simple names. */
  static boolean isA(Object object, String... simpleNames) {
    for (Class<?> type = object == null ? null : object.getClass();
        type != null;
        type = type.getSuperclass()) {
      String name = type.getName();
      if (Arrays.asList(simpleNames).contains(name.substring(name.lastIndexOf('.') + 1))) {
        return true;
      }
    }
    return false;
  }

  /** What a search gave for arguments of certain classes, and the searches before it. */
  private static final class Found {
    /** Null if there is none. */
    final Method method;

    final Found next;
    private final Class<?>[] classes;

    Found(Method method, Object[] arguments, Found next) {
      this.method = method;
      this.next = next;
      classes = Arrays.stream(arguments).map(Found::typeOf).toArray(Class<?>[]::new);
    }

    boolean isFor(Object[] arguments) {
      boolean same = arguments.length == classes.length;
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
