package io.github.mcpgraft.internal.mapper;

import static io.github.mcpgraft.internal.mapper.Internals.field;
import static io.github.mcpgraft.internal.mapper.Internals.isA;
import static io.github.mcpgraft.internal.mapper.Internals.items;
import static io.github.mcpgraft.internal.mapper.Internals.unlessItFails;

import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Type;
import java.util.List;

/** Fastjson 2, with its global settings and those of a {@code FastJsonConfig}. */
final class Fastjson2Mapper extends FastjsonMapper {
  static final String CLASS = "com.alibaba.fastjson2.JSON";

  private static final String PACKAGE = "com.alibaba.fastjson2.";

  private final Object writers;
  private final Object readers;

  /** The settings count if they are a {@code FastJsonConfig}. */
  Fastjson2Mapper(Class<?> json, Object settings) {
    super(json);
    Class<?> factory = Reflect.load(PACKAGE + "JSONFactory", json);
    writers = in.call(factory, "getDefaultObjectWriterProvider");
    readers = in.call(factory, "getDefaultObjectReaderProvider");
    if (isA(settings, "FastJsonConfig")) {
      // The second names are those of the layer that stands in for version 1.
      filters.addAll(items(in.call(settings, "getWriterFilters|getSerializeFilters")));
      features.addAll(items(in.optional(settings, "getWriterFeatures")));
    }
  }

  @Override
  Object writer(Class<?> type) {
    return unlessItFails(() -> in.call(writers, "getObjectWriter", type, type, has("FieldBased")));
  }

  private boolean has(String feature) {
    return features.stream().anyMatch(own -> own.toString().equals(feature));
  }

  @Override
  Object reader(Type type) {
    return unlessItFails(() -> in.call(readers, "getObjectReader", type));
  }

  @Override
  List<Object> written(Object writer) {
    return isA(writer, "ObjectWriterAdapter") && !isHosts(writer)
        ? items(in.call(writer, "getFieldWriters"))
        : null;
  }

  @Override
  boolean isFiltered(Object writer, Class<?> type) {
    return field(writer, "hasFilter");
  }

  @Override
  List<Object> read(Object reader) {
    return isA(reader, "ObjectReaderAdapter") && !isHosts(reader)
        ? items(field(reader, "fieldReaders"))
        : null;
  }

  /** It also carries out some of Jackson's annotations, and those of mix-ins. */
  @Override
  boolean isForeseen(MappedProperty property, Object info, String irrelevant) {
    Object own = Internals.optionalField(info, "initObjectWriter|initReader");
    return super.isForeseen(property, info, irrelevant)
        && !isHosts(own)
        && !property.annotations.has(
            "JsonFormat",
            "JsonSerialize",
            "JsonRawValue",
            "JsonUnwrapped",
            "JsonAnyGetter",
            "JsonInclude");
  }

  @Override
  String write(Object value, List<Object> through) {
    return in.call(
        json,
        "toJSONString",
        value,
        array(PACKAGE + "filter.Filter", through),
        array(PACKAGE + "JSONWriter$Feature", withTextKeys()));
  }

  private List<Object> withTextKeys() {
    List<Object> all = items(features);
    all.removeIf(feature -> feature.toString().matches("UseSingleQuotes|UnquoteFieldName"));
    all.add(field(Reflect.load(PACKAGE + "JSONWriter$Feature", json), "WriteNonStringKeyAsString"));
    return all;
  }

  @Override
  Object parse(String text, Type type) {
    return in.call(json, "parseObject", text, type);
  }

  @Override
  String preFilter() {
    return PACKAGE + "filter.PropertyPreFilter";
  }

  @Override
  public Class<?> mixIn(Class<?> type) {
    return in.call(writers, "getMixIn", type);
  }
}
