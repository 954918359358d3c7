package io.github.mcpgraft.internal.mapper;

import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Field;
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
  private final Map<String, NamedMethod> methods = new ConcurrentHashMap<>();

  /** The method of this name, with what has been found out about it so far. */
  NamedMethod method(String names) {
    NamedMethod known = methods.get(names);
    return known != null ? known : methods.computeIfAbsent(names, NamedMethod::new);
  }

  /** Calls a method of any visibility that takes these arguments; a static one, given a class. */
  <T> T call(Object target, String names, Object... arguments) {
    return method(names).call(target, arguments);
  }

  /** Whether there is such a method. */
  boolean has(Object target, String names, Object... arguments) {
    return method(names).isIn(target, arguments);
  }

  /** The result of a method that takes nothing, or null where this version lacks it. */
  <T> T optional(Object target, String names) {
    return has(target, names) ? call(target, names) : null;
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

  static Class<?> classOf(Object target) {
    return target instanceof Class ? (Class<?>) target : target.getClass();
  }

  static Misuse lacking(Object target, String names) {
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
}
