package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.SmallJson;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Currency;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * The conversions that need no declaration. These are the only classes whose {@code toString()} is
 * trusted: that of any other may print a secret.
 */
final class Conversions {
  /** More than any result's budget, and less than would strain the heap. */
  static final int LONGEST_LOB = 1 << 24;

  private Conversions() {}

  /** The conversion for a class, or null. */
  static Conversion of(Class<?> type) {
    if (type == char[].class) {
      return text(null, v -> new String((char[]) v), String::toCharArray);
    }
    if (type.getName().startsWith("org.joda.time.")) {
      return joda(type);
    }
    Conversion tree = JsonTrees.conversion(type);
    if (tree != null) {
      return tree;
    }
    Conversion holder = holder(type);
    if (holder != null) {
      return holder;
    }
    Conversion xml = XmlConversions.of(type);
    return xml != null ? xml : platform(type);
  }

  private static Conversion holder(Class<?> type) {
    if (type == Optional.class) {
      return holding(type, v -> ((Optional<?>) v).orElse(null), Optional::ofNullable);
    }
    if (type == AtomicReference.class) {
      return holding(type, v -> ((AtomicReference<?>) v).get(), null);
    }
    if (type == OptionalInt.class) {
      return optional(Integer.class, "getAsInt", v -> OptionalInt.of((Integer) v));
    }
    if (type == OptionalLong.class) {
      return optional(Long.class, "getAsLong", v -> OptionalLong.of((Long) v));
    }
    if (type == OptionalDouble.class) {
      return optional(Double.class, "getAsDouble", v -> OptionalDouble.of((Double) v));
    }
    if (type == AtomicBoolean.class) {
      return new Conversion(Boolean.class, v -> ((AtomicBoolean) v).get(), null);
    }
    if (Map.Entry.class.isAssignableFrom(type) && Reflect.isPlatform(type)) {
      return new Conversion(Map.class, v -> asMap((Map.Entry<?, ?>) v), null);
    }
    return null;
  }

  private static Map<?, ?> asMap(Map.Entry<?, ?> entry) {
    return Collections.singletonMap(entry.getKey(), entry.getValue());
  }

  private static Conversion holding(
      Class<?> type, Function<Object, Object> out, Function<Object, Object> in) {
    return new Conversion(type.getTypeParameters()[0], out, in, null);
  }

  private static Conversion optional(Class<?> held, String getter, Function<Object, Object> in) {
    return new Conversion(
        held, v -> (Boolean) Reflect.call(v, "isPresent") ? Reflect.call(v, getter) : null, in);
  }

  /** A whole number in the class that a JSON library would give old code. */
  private static Object narrowed(Object decimal) {
    Object number = SmallJson.literal(decimal.toString());
    return number != null ? number : decimal;
  }

  private static Conversion platform(Class<?> type) {
    if (Number.class.isAssignableFrom(type)) {
      return new Conversion(
          BigDecimal.class,
          v -> new BigDecimal(v.toString()),
          type == Number.class ? Conversions::narrowed : null);
    }
    if (CharSequence.class.isAssignableFrom(type) && Reflect.isPlatform(type)) {
      return text(null, Object::toString, type == CharSequence.class ? v -> v : null);
    }
    if (type == java.sql.Date.class) {
      return new Conversion(
          LocalDate.class,
          v -> ((java.sql.Date) v).toLocalDate(),
          v -> java.sql.Date.valueOf((LocalDate) v));
    }
    if (type == java.sql.Time.class) {
      return new Conversion(
          LocalTime.class,
          v -> ((java.sql.Time) v).toLocalTime(),
          v -> java.sql.Time.valueOf((LocalTime) v));
    }
    if (type == Year.class) {
      return new Conversion(Integer.class, v -> ((Year) v).getValue(), v -> Year.of((Integer) v));
    }
    if (Clob.class.isAssignableFrom(type)) {
      return text(null, v -> read((Clob) v), null);
    }
    return parsed(type);
  }

  private static Conversion parsed(Class<?> type) {
    if (type == Duration.class
        || type == Period.class
        || type == YearMonth.class
        || type == MonthDay.class
        || type == OffsetTime.class) {
      Method parse = Reflect.method(type, "parse", CharSequence.class);
      String format = Names.separate(type.getSimpleName(), "-");
      return text(format, Object::toString, v -> Reflect.invoke(parse, null, v));
    }
    if (ZoneId.class.isAssignableFrom(type)) {
      return text("zone-id", Object::toString, v -> type.cast(ZoneId.of(v)));
    }
    if (TimeZone.class.isAssignableFrom(type)) {
      return text("zone-id", v -> ((TimeZone) v).getID(), v -> TimeZone.getTimeZone(ZoneId.of(v)));
    }
    if (type == URI.class || type == URL.class) {
      return text(
          "uri", Conversions::withoutLogin, v -> type == URI.class ? URI.create(v) : url(v));
    }
    if (type == Locale.class) {
      return text(
          "language-tag",
          v -> ((Locale) v).toLanguageTag(),
          v -> new Locale.Builder().setLanguageTag(v.replace('_', '-')).build());
    }
    return type == Currency.class
        ? text("currency-code", Object::toString, Currency::getInstance)
        : null;
  }

  static Conversion text(String format, Function<Object, Object> out, Function<String, Object> in) {
    return new Conversion(String.class, out, in == null ? null : v -> in.apply((String) v), format);
  }

  private static String withoutLogin(Object address) {
    return address.toString().replaceFirst("//[^/?#]*@", "//");
  }

  private static URL url(String text) {
    try {
      return URI.create(text).toURL();
    } catch (java.net.MalformedURLException e) {
      throw new IllegalArgumentException(e.getMessage());
    }
  }

  private static String read(Clob clob) {
    try {
      return clob.getSubString(1, (int) Math.min(clob.length(), LONGEST_LOB));
    } catch (SQLException e) {
      throw Reflect.rethrow(e);
    }
  }

  /** Joda's types print and parse ISO 8601, as their {@code java.time} twins do. */
  private static Conversion joda(Class<?> type) {
    Method parse = Reflect.method(type, "parse", String.class);
    Function<Object, Object> in = v -> Reflect.invoke(parse, null, v.toString());
    switch (type.getSimpleName()) {
      case "LocalDate":
        return new Conversion(LocalDate.class, v -> LocalDate.parse(v.toString()), in);
      case "LocalTime":
        return new Conversion(LocalTime.class, v -> LocalTime.parse(v.toString()), in);
      case "LocalDateTime":
        return new Conversion(LocalDateTime.class, v -> LocalDateTime.parse(v.toString()), in);
      case "DateTime":
      case "DateMidnight":
      case "MutableDateTime":
      case "Instant":
        return new Conversion(OffsetDateTime.class, v -> OffsetDateTime.parse(v.toString()), in);
      default:
        String format = Names.separate(type.getSimpleName(), "-");
        return new Conversion(String.class, Object::toString, parse == null ? null : in, format);
    }
  }
}
