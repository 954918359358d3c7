package io.github.mcpgraft.internal.model;

import java.util.ArrayList;
import java.util.List;

/**
 * The annotations by which libraries hide a value. One holds even where the host's mapper is
 * another library's, since whoever wrote it meant the value to stay inside.
 */
public final class HidingMarks {
  private static final String[] LIBRARY_CLASSES = {
    "java.",
    "com.fasterxml.jackson.d",
    "tools.jackson.",
    "org.codehaus.jackson.",
    "com.alibaba.fastjson"
  };
  private static final String[] SERIALIZERS = {
    "JsonSerialize.using",
    "JsonSerialize.contentUsing",
    "JsonSerialize.keyUsing",
    "JsonSerialize.converter",
    "JsonSerialize.contentConverter",
    "JsonSerialize.as",
    "JsonSerialize.contentAs",
    "JSONField.serializeUsing",
    "JSONField.writeUsing",
    "JSONType.serializer",
    "JSONType.serialzeFilters",
    "JSONType.serializeFilters",
    "JsonAdapter.value",
    "JsonbTypeSerializer.value",
    "JsonbTypeAdapter.value"
  };

  private HidingMarks() {}

  /** Whether a property's own marks keep it out of results. */
  static boolean hideOut(Annotated own) {
    return hideBothWays(own)
        || own.says(true, "JsonIgnore.value")
        || own.has("JsonBackReference")
        || own.says("WRITE_ONLY", "JsonProperty.access", "Schema.accessMode")
        || own.says(
            false,
            "JSONField.serialize",
            "Expose.serialize",
            "JSON.serialize",
            "JSON.include",
            "ONodeAttr.serialize");
  }

  /** Whether a property's own marks keep it from callers. */
  static boolean hideIn(Annotated own, Property property) {
    boolean ignore = own.says(true, "JsonIgnore.value");
    if (ignore && property.setter != null) {
      // Jackson's idiom for a password: ignore the getter, and declare the setter.
      Annotated setter = new Annotated().add(property.setter.getAnnotations());
      ignore = setter.has("JsonIgnore") || !setter.has("JsonProperty");
    }
    return ignore
        || hideBothWays(own)
        || own.has("JsonBackReference")
        || own.says(
            "READ_ONLY", "JsonProperty.access", "Schema.accessMode", "ApiModelProperty.accessMode")
        || own.says(
            false,
            "JSONField.deserialize",
            "Expose.deserialize",
            "JSON.deserialize",
            "ONodeAttr.deserialize")
        || own.says(true, "ApiModelProperty.readOnly", "ApiModelProperty.hidden", "Schema.hidden");
  }

  /** JPA's {@code Transient}, unlike that of {@code java.beans}, has no value and hides nothing. */
  private static boolean hideBothWays(Annotated own) {
    return own.has("JsonbTransient", "XmlTransient", "PropIgnore")
        || own.says(true, "Transient.value", "Json.ignore", "ONodeAttr.ignore");
  }

  /** Whether marks on a class, or on the property that holds it, list a property as hidden. */
  static boolean list(Annotated holder, Property property, boolean out) {
    List<String> only = texts(holder.values("JsonIncludeProperties.value", "JSONType.includes"));
    List<String> ignored = texts(holder.values("JSONType.ignores"));
    for (Annotated one : holder.each("JsonIgnoreProperties")) {
      if (!one.says(true, "JsonIgnoreProperties." + (out ? "allowGetters" : "allowSetters"))) {
        ignored.addAll(texts(one.values("JsonIgnoreProperties.value")));
      }
    }
    return property.isAmong(ignored) || (!only.isEmpty() && !property.isAmong(only));
  }

  /** Whether such marks list a map's key as hidden. */
  public static boolean listKey(Annotated holder, String key) {
    return list(holder, new Property(key), true);
  }

  /** Whether a property's annotations hide parts of its value. */
  static boolean reachInside(Annotated own) {
    return own.has("JsonIgnoreProperties", "JsonIncludeProperties", "JsonFilter");
  }

  /** The name by which a class's marks may know a property, or null. */
  static String nameInMarks(Annotated own) {
    return own.text("JsonProperty.value", "JsonGetter.value", "JSONField.name");
  }

  private static List<String> texts(List<Object> values) {
    List<String> texts = new ArrayList<>(values.size());
    for (Object value : values) {
      texts.add(value.toString());
    }
    return texts;
  }

  /** Whether they name code of the host's, which may be there to mask the value. */
  public static boolean nameSerializer(Annotated marks) {
    for (Object serializer : marks.values(SERIALIZERS)) {
      String name = ((Class<?>) serializer).getName();
      if (!Reflect.startsWithAny(name, LIBRARY_CLASSES) || name.endsWith(".NullSerializer")) {
        return true;
      }
    }
    return false;
  }
}
