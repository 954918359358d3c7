package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.javadoc.Javadoc;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the annotations of Jackson 1 to 3, fastjson, Gson, JSON-B and Swagger mean to us. */
public final class JsonRules {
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
    "JsonAdapter.value"
  };

  private JsonRules() {}

  /** The JSON name that annotations give, or null. */
  public static String declaredName(Annotated annotations) {
    return annotations.text(
        "ToolParam.name",
        "JsonProperty.value",
        "JsonGetter.value",
        "JsonSetter.value",
        "JSONField.name",
        "SerializedName.value",
        "JsonbProperty.value");
  }

  /** Whether annotations make a member a property, whatever its visibility. */
  static boolean declaresProperty(Annotated annotations) {
    return annotations.has(
        "ToolParam",
        "JsonProperty",
        "JsonGetter",
        "JsonSetter",
        "JSONField",
        "SerializedName",
        "Expose");
  }

  /** The description that annotations give, or null. */
  public static String description(Annotated annotations) {
    return annotations.text(
        "ToolParam.description",
        "Schema.description",
        "Parameter.description",
        "ApiModelProperty.value",
        "ApiModelProperty.notes",
        "ApiParam.value",
        "ApiModel.description",
        "JsonPropertyDescription.value",
        "JsonClassDescription.value",
        "Schema.title");
  }

  /** The description of a property or enum constant: an annotation's, else its Javadoc; or null. */
  public static String description(Annotated annotations, Class<?> owner, String javaName) {
    String declared = description(annotations);
    return declared != null || owner == null ? declared : Javadoc.ofProperty(owner, javaName);
  }

  /** A Java name under the naming strategy of its class. */
  static String conventionalName(String javaName, Annotated owner) {
    for (Object strategy : owner.values("JsonNaming.value", "JSONType.naming")) {
      String name =
          Names.fold(
              strategy instanceof Class
                  ? ((Class<?>) strategy).getSimpleName()
                  : strategy.toString());
      if (name.contains("snake") || name.contains("underscores")) {
        String snake = Names.separate(javaName, "_");
        return name.startsWith("upper") ? snake.toUpperCase(Locale.ROOT) : snake;
      } else if (name.contains("kebab") || name.contains("dot")) {
        return Names.separate(javaName, name.contains("dot") ? "." : "-");
      } else if (name.startsWith("lowercase")) {
        return javaName.toLowerCase(Locale.ROOT);
      } else if (name.startsWith("uppercamel") || name.startsWith("pascal")) {
        return Character.toUpperCase(javaName.charAt(0)) + javaName.substring(1);
      }
    }
    return javaName;
  }

  /** Whether the host keeps a property out of its JSON. */
  static boolean hiddenOut(Property property, Annotated owner) {
    Annotated own = property.annotations;
    return ignored(property, owner, own.says(true, "JsonIgnore.value"), "allowGetters")
        || own.says("WRITE_ONLY", "JsonProperty.access", "Schema.accessMode")
        || own.says(false, "JSONField.serialize", "Expose.serialize");
  }

  /** Whether the host never takes a property from JSON. */
  static boolean hiddenIn(Property property, Annotated owner) {
    Annotated own = property.annotations;
    boolean ignore = own.says(true, "JsonIgnore.value");
    if (ignore && property.setter != null) {
      // Jackson's idiom for a password: ignore the getter, and declare the setter.
      Annotated setter = new Annotated().add(property.setter.getAnnotations());
      ignore = setter.has("JsonIgnore") || !setter.has("JsonProperty");
    }
    return ignored(property, owner, ignore, "allowSetters")
        || own.says(
            "READ_ONLY", "JsonProperty.access", "Schema.accessMode", "ApiModelProperty.accessMode")
        || own.says(false, "JSONField.deserialize", "Expose.deserialize")
        || own.says(true, "ApiModelProperty.readOnly", "ApiModelProperty.hidden", "Schema.hidden");
  }

  private static boolean ignored(Property property, Annotated owner, boolean ignore, String allow) {
    List<String> only = names(owner.values("JsonIncludeProperties.value", "JSONType.includes"));
    return ignore
        || property.annotations.has("JsonBackReference", "JsonbTransient")
        || isBeansTransient(property.annotations)
        || property.isAmong(ignoredNames(owner, allow))
        || (!only.isEmpty() && !property.isAmong(only));
  }

  /** JPA's annotation of the same name has no value, and hides nothing. */
  private static boolean isBeansTransient(Annotated annotations) {
    return annotations.says(true, "Transient.value");
  }

  /**
   * The names that a class hides of itself, or a property of its value.
   *
   * @param allow {@code allowGetters} for output, {@code allowSetters} for input
   */
  public static List<String> ignoredNames(Annotated annotations, String allow) {
    List<Object> ignored = new ArrayList<>(annotations.values("JSONType.ignores"));
    if (!annotations.says(true, "JsonIgnoreProperties." + allow)) {
      ignored.addAll(annotations.values("JsonIgnoreProperties.value"));
    }
    return names(ignored);
  }

  private static List<String> names(List<Object> values) {
    List<String> names = new ArrayList<>(values.size());
    for (Object value : values) {
      names.add(value.toString());
    }
    return names;
  }

  /** Whether the host's own code decides what is shown, as it does when it masks a value. */
  public static boolean hasHostSerializer(Annotated annotations) {
    for (Object serializer : annotations.values(SERIALIZERS)) {
      String name = ((Class<?>) serializer).getName();
      if (!Reflect.startsWithAny(name, LIBRARY_CLASSES) || name.endsWith(".NullSerializer")) {
        return true;
      }
    }
    return false;
  }

  /** Whether the host writes a number as a string. */
  public static boolean quotesNumbers(Annotated annotations) {
    for (Object serializer : annotations.values(SERIALIZERS)) {
      if (((Class<?>) serializer).getSimpleName().equals("ToStringSerializer")) {
        return true;
      }
    }
    return annotations.says("STRING", "JsonFormat.shape");
  }
}
