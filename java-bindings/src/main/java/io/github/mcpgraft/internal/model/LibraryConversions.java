package io.github.mcpgraft.internal.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Opens the values, wrappers and collections of drivers and libraries, to show their contents. */
final class LibraryConversions {
  /** A class, the getter of its content, and that content's class; null for its type argument. */
  private static final Object[][] CONTENTS = {
    {"org.bson.types.ObjectId", "toHexString", String.class},
    {"org.bson.types.Binary", "getData", byte[].class},
    {"org.bson.types.Decimal128", "bigDecimalValue", BigDecimal.class},
    {"org.postgresql.util.PGobject", "getValue", String.class},
    {"oracle.sql.TIMESTAMPTZ", "toOffsetDateTime", OffsetDateTime.class},
    {"oracle.sql.Datum", "toJdbc", Object.class},
    {"microsoft.sql.DateTimeOffset", "getOffsetDateTime", OffsetDateTime.class},
    {"java.sql.Array", "getArray", Object.class},
    {"java.sql.SQLXML", "getString", String.class},
    {"java.net.InetAddress", "getHostAddress", String.class},
    {"java.nio.charset.Charset", "name", String.class},
    {"org.locationtech.jts.geom.Geometry", "toText", String.class},
    {"com.vividsolutions.jts.geom.Geometry", "toText", String.class},
    {"com.google.protobuf.ByteString", "toByteArray", byte[].class},
    {"com.google.common.collect.Multimap", "asMap", Map.class},
    {"com.google.common.collect.Table", "rowMap", Map.class},
    {"org.apache.commons.collections4.MultiValuedMap", "asMap", Map.class},
    {"org.eclipse.collections.api.multimap.Multimap", "toMap", Map.class},
    {"org.eclipse.collections.api.map.ImmutableMapIterable", "castToMap", Map.class},
    {"io.vavr.collection.Map", "toJavaMap", Map.class},
    {"io.vavr.Tuple", "toSeq", Object.class},
    {"org.apache.commons.lang3.mutable.Mutable", "getValue", null},
    {"org.springframework.http.converter.json.MappingJacksonValue", "getValue", Object.class}
  };

  private static final String[] FACTORIES = {"of", "apply", "valueOf", "copyFrom"};

  private LibraryConversions() {}

  /** The conversion for a class of the platform or of a library, or null. */
  static Conversion of(Class<?> type) {
    for (Object[] row : CONTENTS) {
      Class<?> known = Reflect.supertype(type, (String) row[0]);
      Method getter = known == null ? null : Reflect.method(type, (String) row[1]);
      if (getter != null) {
        Type content = row[2] != null ? (Type) row[2] : known.getTypeParameters()[0];
        // The platform's factories would look a name up on the network.
        boolean readable = row[2] != Object.class && !Reflect.isPlatform(known);
        return new Conversion(
            content,
            value -> Reflect.invoke(getter, value),
            readable ? factory(type, row[2] == null ? Object.class : (Class<?>) row[2]) : null,
            null);
      }
    }
    if (Blob.class.isAssignableFrom(type)) {
      return new Conversion(byte[].class, value -> read((Blob) value), null);
    }
    if (type.getName().startsWith("com.google.protobuf.")) {
      return wellKnownMessage(type);
    }
    Conversion optional = optional(type);
    return optional != null ? optional : scala(type);
  }

  /** Guava's and Scala's, Vavr's and OpenAPI's all tell whether they hold a value, and give it. */
  private static Conversion optional(Class<?> type) {
    Method isPresent = Reflect.method(type, "isPresent");
    Method present = isPresent != null ? isPresent : Reflect.method(type, "isDefined");
    Method get = Reflect.method(type, "get");
    if (present == null || get == null || Reflect.isPlatform(type)) {
      return null;
    }
    return new Conversion(
        get.getGenericReturnType(),
        value -> (Boolean) Reflect.invoke(present, value) ? Reflect.invoke(get, value) : null,
        factory(type, Object.class),
        null);
  }

  private static Conversion scala(Class<?> type) {
    if (Reflect.is(type, "scala.collection.Map")) {
      return new Conversion(Map.class, LibraryConversions::scalaMap, null);
    }
    if (Reflect.is(type, "scala.collection.Iterable")) {
      return new Conversion(Iterable.class, value -> scalaItems(value, "iterator"), null);
    }
    return type.getName().startsWith("scala.Tuple")
        ? new Conversion(Iterable.class, value -> scalaItems(value, "productIterator"), null)
        : null;
  }

  private static Object scalaMap(Object map) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (Object entry : scalaItems(map, "iterator")) {
      entries.put(Reflect.call(entry, "_1"), Reflect.call(entry, "_2"));
    }
    return entries;
  }

  /** Lazily, since one of Scala's collections may have no end. */
  private static Iterable<Object> scalaItems(Object collection, String iteratorGetter) {
    return () -> {
      Object iterator = Reflect.call(collection, iteratorGetter);
      Method hasNext = Reflect.method(iterator.getClass(), "hasNext");
      Method next = Reflect.method(iterator.getClass(), "next");
      return new Iterator<Object>() {
        @Override
        public boolean hasNext() {
          return (Boolean) Reflect.invoke(hasNext, iterator);
        }

        @Override
        public Object next() {
          return Reflect.invoke(next, iterator);
        }
      };
    };
  }

  /** Protobuf's instants, and the messages that only make a scalar optional. */
  private static Conversion wellKnownMessage(Class<?> type) {
    if (type.getSimpleName().equals("Timestamp")) {
      return new Conversion(
          Instant.class,
          value ->
              Instant.ofEpochSecond(
                  (Long) Reflect.call(value, "getSeconds"), (int) Reflect.call(value, "getNanos")),
          value -> timestamp(type, (Instant) value));
    }
    Method content = Reflect.method(type, "getValue");
    if (content == null || !type.getSimpleName().matches("(?!UInt)\\w+Value")) {
      return null;
    }
    return new Conversion(
        Kind.boxed(content.getReturnType()),
        value -> Reflect.invoke(content, value),
        factory(type, content.getReturnType()));
  }

  private static Object timestamp(Class<?> type, Instant instant) {
    Object builder = Reflect.invoke(Reflect.method(type, "newBuilder"), null);
    Class<?> building = builder.getClass();
    Reflect.invoke(
        Reflect.method(building, "setSeconds", long.class), builder, instant.getEpochSecond());
    Reflect.invoke(Reflect.method(building, "setNanos", int.class), builder, instant.getNano());
    return Reflect.call(builder, "build");
  }

  /** What makes a value of a class from its content, or null. */
  private static Function<Object, Object> factory(Class<?> type, Class<?> content) {
    List<Executable> makers = new ArrayList<>();
    for (String name : FACTORIES) {
      Method method = Reflect.method(type, name, content);
      if (method != null
          && Modifier.isStatic(method.getModifiers())
          && type.isAssignableFrom(method.getReturnType())) {
        makers.add(method);
      }
    }
    for (Constructor<?> constructor : type.getConstructors()) {
      if (constructor.getParameterCount() == 1 && constructor.getParameterTypes()[0] == content) {
        makers.add(constructor);
      }
    }

    return makers.isEmpty() ? null : value -> Creators.create(makers.get(0), new Object[] {value});
  }

  private static byte[] read(Blob blob) {
    try {
      return blob.getBytes(1, (int) Math.min(blob.length(), Conversions.LONGEST_LOB));
    } catch (SQLException e) {
      throw Reflect.rethrow(e);
    }
  }
}
