package io.github.mcpgraft.mappers;

import java.util.Random;

/** Jackson 2.2 to 3. */
final class JacksonDialect extends Dialect {
  private final boolean third = since(3, 0);

  JacksonDialect(String library) {
    super(library);
    add(others, "gson-2.8.9", "fastjson-1.2.83");
    String strategy = since(2, 12) ? "PropertyNamingStrategies." : "PropertyNamingStrategy.";
    String snake = strategy + (since(2, 7) ? "SnakeCase" : "LowerCaseWithUnderscores") + "Strategy";
    add(
        onClass,
        "@JsonIgnoreProperties(\"%p\")",
        "@JsonIgnoreProperties(ignoreUnknown = true)",
        "@JsonNaming(" + snake + ".class)",
        "@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)",
        "@JsonAutoDetect(getterVisibility = JsonAutoDetect.Visibility.NONE)",
        "@JsonInclude(JsonInclude.Include.NON_EMPTY)",
        "@JsonFilter(\"some\")",
        "@JsonSerialize(using = Summary.class)",
        "@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = \"kind\")",
        "@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)",
        "@com.alibaba.fastjson.annotation.JSONType(ignores = \"%p\")");
    add(
        onAnyProperty,
        "@JsonIgnore",
        "@JsonProperty",
        "@JsonProperty(\"%n\")",
        "@JsonView(Brief.class)",
        "@JsonView(Full.class)",
        "@JsonInclude(JsonInclude.Include.NON_EMPTY)",
        "@com.alibaba.fastjson.annotation.JSONField(serialize = false)",
        "@com.alibaba.fastjson.annotation.JSONField(name = \"%n\")",
        "@com.google.gson.annotations.SerializedName(\"%n\")");
    add(onText, "@JsonSerialize(using = Stars.class)", "@JsonDeserialize(using = Upper.class)");
    add(
        onNumber,
        "@JsonSerialize(using = ToStringSerializer.class)",
        "@JsonFormat(shape = JsonFormat.Shape.STRING)");
    add(onDate, "@JsonFormat(pattern = \"yyyy-MM-dd HH:mm\")");
    add(
        onBean,
        "@JsonIgnoreProperties(\"%p\")",
        "@JsonUnwrapped(prefix = \"%n_\")",
        "@JsonSerialize(using = ToStringSerializer.class)");
    if (since(2, 6)) {
      add(
          onClass,
          "@JsonIgnoreProperties(value = \"%p\", allowGetters = true)",
          "@JsonIgnoreProperties(value = \"%p\", allowSetters = true)");
      add(
          onAnyProperty,
          "@JsonProperty(access = JsonProperty.Access.READ_ONLY)",
          "@JsonProperty(access = JsonProperty.Access.WRITE_ONLY)");
      add(onConstant, "@JsonProperty(\"%n\")");
    }
    if (since(2, 12)) {
      add(onClass, "@JsonIncludeProperties({\"%p\", \"%p\"})");
      add(onBean, "@JsonIncludeProperties({\"%p\", \"%p\"})");
    }
    String module = third ? "m.addModule" : "m.registerModule";
    add(
        settings,
        (third ? "m.propertyNamingStrategy" : "m.setPropertyNamingStrategy")
            + "(new "
            + snake
            + "());",
        third
            ? "m.changeDefaultPropertyInclusion(v -> v.withValueInclusion(JsonInclude.Include.NON_EMPTY));"
            : "m.setSerializationInclusion(JsonInclude.Include.NON_EMPTY);",
        third
            ? "m.changeDefaultVisibility(v -> v.withFieldVisibility(JsonAutoDetect.Visibility.ANY));"
            : "m.setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY);",
        "m.configure(MapperFeature.DEFAULT_VIEW_INCLUSION, " + third + ");",
        "m.configure(MapperFeature.INFER_PROPERTY_MUTATORS, false);",
        "m.configure(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, " + third + ");",
        module
            + "(new SimpleModule(\"a\", Version.unknownVersion()).addSerializer(Long.class, ToStringSerializer.instance));",
        module
            + "(new SimpleModule(\"b\", Version.unknownVersion()).addSerializer(String.class, new Stars()));",
        module
            + "(new SimpleModule(\"c\", Version.unknownVersion()).addDeserializer(String.class, new Upper()));",
        (since(2, 5) ? "m.addMixIn" : "m.addMixInAnnotations") + "(C0.class, MixIn.class);");
  }

  @Override
  String prelude() {
    StringBuilder text = new StringBuilder("import com.fasterxml.jackson.annotation.*;\n");
    for (String part :
        "core databind databind.annotation databind.module databind.ser.std".split(" ")) {
      text.append("import ").append(third ? "tools." : "com.fasterxml.");
      text.append("jackson.").append(part).append(".*;\n");
    }
    String failing = third ? "" : " throws java.io.IOException";
    String serializer = third ? " extends ValueSerializer" : " extends JsonSerializer";
    String context =
        ", JsonGenerator g, " + (third ? "SerializationContext" : "SerializerProvider");
    return text
        + (third ? "" : "import com.fasterxml.jackson.databind.ser.impl.*;\n")
        + "class Brief {}\nclass Full extends Brief {}\n"
        + "abstract class MixIn { @JsonIgnore String note; @JsonProperty(\"sum\") abstract Object getTotal(); }\n"
        + ("class Stars" + serializer + "<String> { public void serialize(String v" + context)
        + (" p)" + failing + " { g.writeString(\"**\" + v.length()); } }\n")
        + ("class Summary" + serializer + "<Object> { public void serialize(Object v" + context)
        + (" p)" + failing + " { g.writeRawValue(\"{\\\"about\\\":\\\"\" + v + \"\\\"}\"); } }\n")
        + ("class Upper extends " + (third ? "ValueDeserializer" : "JsonDeserializer"))
        + ("<String> { public String deserialize(JsonParser p, DeserializationContext c)" + failing)
        + " { return p.getValueAsString().toUpperCase(java.util.Locale.ROOT); } }\n";
  }

  @Override
  String host(String chosenSettings, boolean viewed) {
    String filters =
        "(new SimpleFilterProvider().addFilter(\"some\", SimpleBeanPropertyFilter.serializeAllExcept(\"note\", \"count\")));";
    String view = viewed ? "Brief.class" : "(Class<?>) null";
    return "public static final ObjectMapper mapper; static { "
        + (third
            ? "tools.jackson.databind.json.JsonMapper.Builder m = tools.jackson.databind.json.JsonMapper.builder(); m.filterProvider"
            : "ObjectMapper m = new ObjectMapper(); m.setFilters")
        + filters
        + chosenSettings
        + (third ? " mapper = m.build(); }\n" : " mapper = m; }\n")
        + "public static String write(Object v) throws Exception { return mapper.writerWithView("
        + view
        + ").writeValueAsString(v); }\n"
        + "public static Object read(String json, Class<?> type) throws Exception { return mapper.readerWithView("
        + view
        + (third ? ").forType(type)" : ").withType(type)")
        + ".readValue(json); }\n";
  }

  @Override
  String creator() {
    return since(2, 5) ? "@JsonCreator(mode = JsonCreator.Mode.PROPERTIES)" : "@JsonCreator";
  }

  @Override
  String parameter(String name) {
    return "@JsonProperty(\"" + name + "\")";
  }

  @Override
  String extras(Random random, String unique) {
    switch (random.nextInt(12)) {
      case 0:
        return "@JsonAnyGetter public Map<String, Object> rest() { return Collections.singletonMap(\"rest"
            + unique
            + "\", (Object) 5); }";
      case 1:
        return "@JsonProperty private String odd" + unique + "() { return \"odd\"; }";
      default:
        return "";
    }
  }

  @Override
  boolean hasViews() { // Before that, a parameter cannot have one.
    return since(2, 5);
  }
}
