package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;

/** What a class is to the schema, the binder and the renderer alike. */
public enum Kind {
  BOOLEAN("boolean", 0, boolean.class, Boolean.class),
  CHAR("char", 0, char.class, Character.class),
  STRING("string", 0, String.class),
  BYTE("integer", 8, byte.class, Byte.class),
  SHORT("integer", 16, short.class, Short.class),
  INT("integer", 32, int.class, Integer.class),
  LONG("integer", 64, long.class, Long.class),
  BIG_INTEGER("bigInteger", 0, BigInteger.class),
  DECIMAL("decimal", 0, BigDecimal.class),
  FLOAT("float", 32, float.class, Float.class),
  DOUBLE("float", 64, double.class, Double.class),
  UUID("uuid", 0, java.util.UUID.class),
  BYTES("bytes", 0, byte[].class),
  ENUM("choice", 0),
  DATE("date", 0, LocalDate.class),
  TIME("time", 0, LocalTime.class),
  LOCAL_DATE_TIME("localDateTime", 0, LocalDateTime.class),
  INSTANT(
      "instant",
      0,
      java.time.Instant.class,
      java.time.OffsetDateTime.class,
      java.time.ZonedDateTime.class),
  LIST("list", 0),
  MAP("map", 0),
  BEAN("bean", 0),
  /** A declared type that says nothing of its values. */
  ANY("any", 0, Object.class, java.io.Serializable.class, Comparable.class),
  /** Stands for another type, through a {@link Conversion}. */
  CONVERTED("any", 0),
  /** Not data: never read from a caller, never shown to one. */
  OPAQUE("any", 0);

  private static final Map<Class<?>, Kind> BY_CLASS = new HashMap<>();

  static {
    for (Kind kind : values()) {
      for (Class<?> type : kind.classes) {
        BY_CLASS.put(type, kind);
      }
    }
  }

  private final String modelName;
  private final int bits;
  private final Class<?>[] classes;

  Kind(String modelName, int bits, Class<?>... classes) {
    this.modelName = modelName;
    this.bits = bits;
    this.classes = classes;
  }

  /** The kind of a class that the platform alone settles, or null. */
  public static Kind builtIn(Class<?> type) {
    Kind exact = BY_CLASS.get(type);
    if (exact != null) {
      return exact;
    }
    if (Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type)) {
      return INSTANT;
    }
    if (Enum.class.isAssignableFrom(type) && type != Enum.class) {
      return ENUM;
    }
    if (type.isArray() || Collection.class.isAssignableFrom(type) || type == Iterable.class) {
      return LIST;
    }
    return Map.class.isAssignableFrom(type) ? MAP : null;
  }

  /** The wrapper of a primitive; any other class is itself. */
  public static Class<?> boxed(Class<?> type) {
    Kind kind = type.isPrimitive() ? BY_CLASS.get(type) : null;
    return kind == null ? type : kind.classes[1];
  }

  /** A fresh type of the engine's model, to add constraints to. */
  public Map<String, Object> model() {
    return Json.object("kind", modelName, "bits", bits == 0 ? null : bits);
  }

  /** Whether it is a single JSON string, number or boolean. */
  public boolean isScalar() {
    return ordinal() <= INSTANT.ordinal();
  }

  /** Whether it is a number. */
  public boolean isNumber() {
    return compareTo(BYTE) >= 0 && compareTo(DOUBLE) <= 0;
  }

  /** Whether it is a date, a time or both. */
  public boolean isTemporal() {
    return compareTo(DATE) >= 0 && isScalar();
  }
}
