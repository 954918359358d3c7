package io.github.mcpgraft.internal.mapper;

import static io.github.mcpgraft.internal.mapper.Internals.field;
import static io.github.mcpgraft.internal.mapper.Internals.isA;
import static io.github.mcpgraft.internal.mapper.Internals.items;
import static io.github.mcpgraft.internal.mapper.Internals.optionalField;
import static io.github.mcpgraft.internal.mapper.Internals.unlessItFails;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Fastjson 1.2, with its global settings or with those of a {@code FastJsonConfig}. */
final class Fastjson1Mapper extends FastjsonMapper {
  static final String CLASS = "com.alibaba.fastjson.JSON";

  private static final String WRITING = "com.alibaba.fastjson.serializer.";
  private static final String[] FILTER_KINDS = {
    "before", "after", "property", "value", "name", "propertyPre", "label", "contextValue"
  };

  private final Object writing;
  private final Object reading;
  private final Object classFilters;

  /** The settings are a {@code FastJsonConfig}, a {@code SerializeConfig} or null. */
  Fastjson1Mapper(Class<?> json, Object settings) {
    super(json);
    Object config = isA(settings, "FastJsonConfig") ? settings : null;
    Object own = config == null ? settings : in.call(config, "getSerializeConfig");
    writing = own != null ? own : global(WRITING + "SerializeConfig");
    reading =
        config == null
            ? global("com.alibaba.fastjson.parser.ParserConfig")
            : in.call(config, "getParserConfig");
    classFilters = config == null ? null : in.optional(config, "getClassSerializeFilters");
    if (config != null) {
      filters.addAll(items(in.call(config, "getSerializeFilters")));
      features.addAll(items(in.call(config, "getSerializerFeatures")));
    }
  }

  private Object global(String className) {
    return in.call(Reflect.load(className, json), "getGlobalInstance");
  }

  @Override
  Object writer(Class<?> type) {
    return unlessItFails(() -> in.call(writing, "getObjectWriter", type));
  }

  @Override
  Object reader(Type type) {
    return unlessItFails(() -> in.call(reading, "getDeserializer", type));
  }

  @Override
  List<Object> written(Object writer) {
    if (!isA(writer, "JavaBeanSerializer") || isHosts(writer)) {
      return null;
    }
    List<Object> infos = new ArrayList<>();
    for (Object getter : items(field(writer, "sortedGetters"))) {
      Object info = field(getter, "fieldInfo");
      // The list still holds what the library skips as it writes.
      if (!Internals.<Boolean>field(info, "fieldTransient")) {
        infos.add(info);
      }
    }
    return infos;
  }

  @Override
  boolean isFiltered(Object writer, Class<?> type) {
    boolean filtered = classFilters != null && ((Map<?, ?>) classFilters).containsKey(type);
    for (String kind : FILTER_KINDS) {
      filtered |= !items(optionalField(writer, kind + "Filters")).isEmpty();
    }
    return filtered;
  }

  @Override
  List<Object> read(Object reader) {
    return isA(reader, "JavaBeanDeserializer") && !isHosts(reader)
        ? items(field(field(reader, "beanInfo"), "sortedFields"))
        : null;
  }

  @Override
  String write(Object value, List<Object> through) {
    List<Object> all = new ArrayList<>(through);
    if (classFilters != null && ((Map<?, ?>) classFilters).containsKey(value.getClass())) {
      all.add(((Map<?, ?>) classFilters).get(value.getClass()));
    }
    // These would have it write something that is not JSON.
    List<Object> strict = new ArrayList<>(features);
    strict.removeIf(feature -> feature.toString().equals("UseSingleQuotes"));
    Class<?> known = Reflect.load(WRITING + "SerializerFeature", json);
    strict.add(field(known, "WriteNonStringKeyAsString"));
    return in.call(
        json,
        "toJSONString",
        value,
        writing,
        array(WRITING + "SerializeFilter", all),
        array(known.getName(), strict));
  }

  @Override
  Object parse(String text, Type type) {
    // The library would load the class that it names.
    if (text.contains("\"@type\"") && !listsSubtypes(type)) {
      throw new IllegalArgumentException("The key \"@type\" is not accepted here.");
    }
    int defaults = field(json, "DEFAULT_PARSER_FEATURE");
    Object none = array("com.alibaba.fastjson.parser.Feature", new ArrayList<>());
    return in.call(json, "parseObject", text, type, reading, defaults, none);
  }

  private static boolean listsSubtypes(Type type) {
    return type instanceof Class
        && !Annotated.ofClass((Class<?>) type).values("JSONType.seeAlso").isEmpty();
  }

  @Override
  String preFilter() {
    return WRITING + "PropertyPreFilter";
  }

  @Override
  public Class<?> mixIn(Class<?> type) {
    return in.has(json, "getMixInAnnotations", type)
        ? in.call(json, "getMixInAnnotations", type)
        : null;
  }
}
