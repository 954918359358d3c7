package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Values that a team writes in its entry class, where {@code 1} may be meant for a {@code Long}.
 */
public final class Literals {
  private Literals() {}

  /** A value as a caller would send it. */
  public static Object json(Object value) {
    if (value == null
        || value instanceof String
        || value instanceof Number
        || value instanceof Boolean) {
      return value;
    }
    if (value instanceof Collection) {
      List<Object> items = new ArrayList<>();
      for (Object item : (Collection<?>) value) {
        items.add(json(item));
      }
      return items;
    }
    if (value instanceof Map) {
      Map<String, Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) value).forEach((key, item) -> entries.put(Choices.code(key), json(item)));
      return entries;
    }
    return value.getClass() == Date.class
        ? ((Date) value).toInstant().toString()
        : Choices.code(value);
  }

  /**
   * Gives each call a value that no other can change, since old code writes row filters into its
   * arguments; null if the value is mutable and cannot be copied.
   */
  @SuppressWarnings("unchecked")
  static Supplier<Object> unshared(Object value, Class<?> type) {
    if (value instanceof Date) {
      return ((Date) value)::clone;
    }
    if (!(value instanceof Map || value instanceof Collection)) {
      return isImmutable(value) ? () -> value : null;
    }
    Class<?> general =
        value instanceof Map ? Map.class : value instanceof Set ? Set.class : List.class;
    Supplier<Object> empty =
        Containers.factory(type.isAssignableFrom(general) ? general : type, Object.class);
    Collection<?> contents =
        value instanceof Map ? ((Map<?, ?>) value).values() : (Collection<?>) value;
    if (empty == null || !contents.stream().allMatch(Literals::isImmutable)) {
      return null;
    }
    return () -> {
      Object copy = empty.get();
      if (copy instanceof Map) {
        ((Map<Object, Object>) copy).putAll((Map<?, ?>) value);
      } else {
        ((Collection<Object>) copy).addAll(contents);
      }
      return copy;
    };
  }

  private static boolean isImmutable(Object value) {
    if (value == null
        || value.getClass().getName().startsWith("java.time.")
        || value instanceof Locale
        || value instanceof Class) {
      return true;
    }
    Kind kind = Kind.builtIn(value.getClass());
    return kind != null && kind.isScalar() && kind != Kind.BYTES && kind != Kind.INSTANT;
  }

  /** A value as an instance of a class, if that loses nothing; else null. */
  static Object fit(Object value, Class<?> type) {
    if (value == null || Kind.boxed(type).isInstance(value)) {
      return value;
    }
    Kind from = Kind.builtIn(value.getClass());
    Kind to = Kind.builtIn(type);
    if (from == null || to == null || !from.isScalar()) {
      return null;
    }
    try {
      return parse(Choices.code(value), to, type);
    } catch (IllegalArgumentException | ArithmeticException doesNotFit) {
      return null;
    }
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private static Object parse(String text, Kind kind, Class<?> type) {
    switch (kind) {
      case STRING:
        return text;
      case CHAR:
        return text.length() == 1 ? (Object) text.charAt(0) : null;
      case BOOLEAN:
        return text.equals("true") || text.equals("false") ? Boolean.valueOf(text) : null;
      case BYTE:
        return new BigDecimal(text).byteValueExact();
      case SHORT:
        return new BigDecimal(text).shortValueExact();
      case INT:
        return new BigDecimal(text).intValueExact();
      case LONG:
        return new BigDecimal(text).longValueExact();
      case BIG_INTEGER:
        return new BigInteger(text);
      case DECIMAL:
        return new BigDecimal(text);
      case FLOAT:
        return Float.valueOf(text);
      case DOUBLE:
        return Double.valueOf(text);
      case UUID:
        return java.util.UUID.fromString(text);
      case ENUM:
        return Enum.valueOf((Class) type, text);
      default:
        return null;
    }
  }
}
