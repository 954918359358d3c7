package io.github.mcpgraft.internal.mapper;

import io.github.mcpgraft.internal.model.Creator;
import io.github.mcpgraft.internal.model.HostMapper;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Outline.Form;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Generated protobuf messages, whose descriptors say what they hold. No JSON mapper reads those.
 */
final class ProtobufMapper implements HostMapper {
  private final Internals in = new Internals();

  static boolean isMessage(Class<?> type) {
    return Reflect.is(type, "com.google.protobuf.Message")
        && !Modifier.isAbstract(type.getModifiers())
        && Reflect.method(type, "getDescriptor") != null;
  }

  @Override
  public Outline shows(Class<?> type) {
    Outline outline = new Outline(this, Form.PROPERTIES, null);
    for (Object field : fields(type)) {
      MappedProperty property = property(type, field);
      Method has = accessor(type, "has", field, 0);
      if (has != null) {
        property.omits = (message, value) -> !(Boolean) Reflect.invoke(has, message);
      }
      if (in.call(field, "getType").toString().matches("UINT.*|FIXED.*") && !isMap(field)) {
        property.writer =
            message ->
                has != null && property.omits.test(message, null)
                    ? Collections.emptyMap()
                    : Collections.singletonMap(
                        property.name, unsigned(in.call(message, "getField", field)));
      }
      outline.properties.add(property);
    }
    return outline;
  }

  /** Java holds an unsigned number in a signed one of the same width. */
  private static Object unsigned(Object value) {
    if (value instanceof List) {
      return ((List<?>) value).stream().map(ProtobufMapper::unsigned).collect(Collectors.toList());
    }
    return value instanceof Integer
        ? (Object) Integer.toUnsignedLong((Integer) value)
        : new BigInteger(Long.toUnsignedString((Long) value));
  }

  @Override
  public Outline takes(JavaType type) {
    Outline outline = new Outline(this, Form.PROPERTIES, null);
    Method start = Reflect.method(type.raw, "newBuilder");
    List<BiFunction<Object, Object, Object>> steps = new ArrayList<>();
    for (Object field : fields(type.raw)) {
      MappedProperty property = property(type.raw, field);
      Method getter = (Method) property.member;
      String verb = isMap(field) ? "putAll" : isRepeated(field) ? "addAll" : "set";
      String name = accessor(start.getReturnType(), verb, field, 1).getName();
      property.position = steps.size();
      property.type =
          getter.getReturnType().getSimpleName().equals("ProtocolStringList")
              ? JavaType.of(String.class).list().generic()
              : getter.getGenericReturnType();
      property.aliases.add(in.call(field, "getName"));
      steps.add((builder, value) -> value == null ? builder : in.call(builder, name, value));
      outline.properties.add(property);
    }
    outline.creator =
        Creator.building(
            () -> Reflect.invoke(start, null), steps, builder -> Reflect.call(builder, "build"));
    return outline;
  }

  @Override
  public boolean understands(Annotation annotation) {
    return false;
  }

  private List<Object> fields(Class<?> type) {
    return Internals.items(in.call(in.call(type, "getDescriptor"), "getFields"));
  }

  private MappedProperty property(Class<?> type, Object field) {
    String suffix = isMap(field) ? "Map" : isRepeated(field) ? "List" : "";
    MappedProperty property =
        new MappedProperty(in.call(field, "getJsonName"), accessor(type, "get", field, suffix, 0));
    property.javaName = property.name;
    return property;
  }

  private boolean isMap(Object field) {
    return in.call(field, "isMapField");
  }

  private boolean isRepeated(Object field) {
    return in.call(field, "isRepeated");
  }

  private Method accessor(Class<?> type, String verb, Object field, int parameters) {
    return accessor(type, verb, field, "", parameters);
  }

  private Method accessor(Class<?> type, String verb, Object field, String suffix, int parameters) {
    String wanted = Names.fold(verb + in.call(field, "getName") + suffix);
    for (Method method : type.getDeclaredMethods()) {
      if (Names.fold(method.getName()).equals(wanted)
          && method.getParameterCount() == parameters
          && !method.isSynthetic()) {
        return method;
      }
    }
    return null;
  }
}
