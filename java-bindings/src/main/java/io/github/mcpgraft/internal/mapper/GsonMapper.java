package io.github.mcpgraft.internal.mapper;

import static io.github.mcpgraft.internal.mapper.Internals.field;
import static io.github.mcpgraft.internal.mapper.Internals.isA;
import static io.github.mcpgraft.internal.mapper.Internals.items;
import static io.github.mcpgraft.internal.mapper.Internals.optionalField;
import static io.github.mcpgraft.internal.mapper.Internals.unlessItFails;

import io.github.mcpgraft.internal.SmallJson;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Creator;
import io.github.mcpgraft.internal.model.HostMapper;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Outline.Form;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A {@code Gson}, from 2.2. */
final class GsonMapper implements HostMapper {
  static final String CLASS = "com.google.gson.Gson";

  private final Internals in = new Internals();
  private final Object gson;
  private final Class<?> tree;

  GsonMapper(Object gson) {
    this.gson = gson;
    tree = Reflect.load("com.google.gson.JsonElement", gson.getClass());
  }

  @Override
  public Outline shows(Class<?> type) {
    Object adapter = type.isInterface() ? null : adapter(type);
    if (adapter == null) {
      return null;
    }
    Outline outline = new Outline(this, form(adapter), value -> write(adapter, value));
    outline.weighsExpose = true;
    for (Object bound : boundFields(adapter, true)) {
      MappedProperty property = property(bound);
      Object own = ownAdapter(bound, property);
      if (own != null) {
        Accessor value = Accessor.reading(property.member);
        property.writer =
            bean -> Collections.singletonMap(property.name, write(own, value.get(bean)));
      }
      outline.properties.add(property);
    }
    return outline;
  }

  @Override
  public Outline takes(JavaType type) {
    Object adapter = adapter(type.generic());
    if (adapter == null) {
      return null;
    }
    Outline outline = new Outline(this, form(adapter), json -> read(adapter, json));
    outline.weighsExpose = true;
    if (outline.form != Form.PROPERTIES) {
      return outline;
    }
    Object maker = field(adapter, "constructor");
    boolean record = isA(adapter, "ReflectiveTypeAdapterFactory$RecordAdapter");
    if (record) {
      outline.constructor = field(adapter, "constructor");
    } else if (Modifier.isAbstract(type.raw.getModifiers())) {
      return null;
    } else {
      outline.creator = Creator.blank(() -> in.call(maker, "construct"));
    }
    Set<Member> seen = new HashSet<>();
    for (Object bound : boundFields(adapter, false)) {
      MappedProperty property = property(bound);
      Object own = ownAdapter(bound, property);
      property.reader = own == null ? null : json -> read(own, json);
      if (record) {
        Map<String, Integer> positions = field(adapter, "componentIndices");
        property.position = positions.get(property.member.getName());
        property.type = Reflect.valueType(property.member);
      }
      // A field's alternate names follow its own.
      if (seen.add(property.member)) {
        outline.properties.add(property);
      }
    }
    outline.ignores = key -> true;
    return outline;
  }

  /** Gson heeds {@code @Expose} only if it is set up to, so that stays a mark. */
  @Override
  public boolean understands(Annotation annotation) {
    String name = annotation.annotationType().getName();
    return name.startsWith("com.google.gson.") && !name.endsWith(".Expose");
  }

  private Object adapter(Type type) {
    Class<?> token = Reflect.load("com.google.gson.reflect.TypeToken", gson.getClass());
    return unlessItFails(() -> in.call(gson, "getAdapter", in.<Object>call(token, "get", type)));
  }

  private static Form form(Object adapter) {
    if (isA(adapter, "ReflectiveTypeAdapterFactory$Adapter")) {
      return Form.PROPERTIES;
    }
    String name = adapter.getClass().getName();
    boolean wrapsHostCode = name.matches(".*\\.(TreeTypeAdapter|Excluder\\$.*|TypeAdapter\\$.*)");
    return name.startsWith("com.google.gson.") && !wrapsHostCode ? Form.USUAL : Form.OWN_CODE;
  }

  private static List<Object> boundFields(Object adapter, boolean out) {
    if (form(adapter) != Form.PROPERTIES) {
      return Collections.emptyList();
    }
    Object sorted = optionalField(adapter, "fieldsData");
    if (sorted != null) {
      return out
          ? items(field(sorted, "serializedFields"))
          : items(Internals.<Map<?, ?>>field(sorted, "deserializedFields").values());
    }
    List<Object> all = new ArrayList<>(Internals.<Map<?, ?>>field(adapter, "boundFields").values());
    all.removeIf(bound -> !Internals.<Boolean>field(bound, out ? "serialized" : "deserialized"));
    return all;
  }

  private static MappedProperty property(Object bound) {
    Field member = field(bound, "field|val$field");
    MappedProperty property = new MappedProperty(field(bound, "serializedName|name"), member);
    property.annotations.add(member.getAnnotations());
    return property;
  }

  /** The adapter of a field that the host's code has a say in; else null. */
  private Object ownAdapter(Object bound, MappedProperty property) {
    boolean own =
        property.annotations.has("JsonAdapter") || hasOwnCode(Reflect.valueType(property.member));
    return own ? field(bound, "val$typeAdapter|typeAdapter") : null;
  }

  private boolean hasOwnCode(Type type) {
    Object adapter = adapter(type);
    return (adapter != null && form(adapter) == Form.OWN_CODE)
        || (type instanceof ParameterizedType
            && Arrays.stream(((ParameterizedType) type).getActualTypeArguments())
                .anyMatch(this::hasOwnCode));
  }

  private Object write(Object adapter, Object value) {
    return value == null ? null : SmallJson.read(in.call(adapter, "toJsonTree", value).toString());
  }

  private Object read(Object adapter, Object json) {
    Object parsed = in.call(gson, "fromJson", SmallJson.text(json), tree);
    return in.call(adapter, "fromJsonTree", parsed);
  }
}
