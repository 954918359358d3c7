package io.github.mcpgraft.mappers;

import java.util.Random;

/** Fastjson 1 and 2. */
final class FastjsonDialect extends Dialect {
  private final boolean second = since(2, 0);

  FastjsonDialect(String library) {
    super(library);
    add(others, "gson-2.8.9");
    add(
        onClass,
        "@JSONType(ignores = \"%p\")",
        "@JSONType(includes = {\"%p\", \"%p\"})",
        "@JSONType(naming = PropertyNamingStrategy.SnakeCase)");
    // That version lacks the attribute, and at times skips a filter that is added to a class.
    if (!library.endsWith("1.2.47")) {
      add(
          onClass,
          "@JSONType(" + (second ? "serialize" : "serialze") + "Filters = Host.NoNotes.class)");
      add(settings, second ? "" : "m.getSerializeConfig().addFilter(C0.class, new NoNotes());");
    }
    add(
        onAnyProperty,
        "@JSONField(name = \"%n\")",
        "@JSONField(serialize = false)",
        "@JSONField(deserialize = false)",
        "@JSONField(ordinal = 2)",
        "@com.google.gson.annotations.Expose(serialize = false)",
        "@com.google.gson.annotations.SerializedName(\"%n\")");
    add(
        onText,
        "@JSONField(serializeUsing = Host.Stars.class)",
        "@JSONField(deserializeUsing = Host.Upper.class)");
    add(onDate, "@JSONField(format = \"yyyy-MM-dd HH:mm\")");

    if (second) {
      add(onConstant, "@JSONField(name = \"%n\")");
      add(settings, "", "JSON.mixIn(C0.class, MixIn.class);");
    } else {
      add(
          settings,
          "m.getSerializeConfig().propertyNamingStrategy = PropertyNamingStrategy.SnakeCase;",
          "m.getSerializeConfig().put(Long.class, ToStringSerializer.instance);",
          "m.setSerializeFilters(new NoNotes());",
          "m.setSerializerFeatures(SerializerFeature.DisableCircularReferenceDetect, SerializerFeature.NotWriteDefaultValue);",
          "m.setSerializerFeatures(SerializerFeature.DisableCircularReferenceDetect, SerializerFeature.IgnoreNonFieldGetter);");
    }
  }

  @Override
  String prelude() {
    String root = second ? "import com.alibaba.fastjson2." : "import com.alibaba.fastjson.";
    String[] packages =
        second
            ? new String[] {"", "annotation.", "filter.", "reader.", "writer."}
            : new String[] {
              "", "annotation.", "parser.", "parser.deserializer.", "serializer.", "support.config."
            };
    StringBuilder text = new StringBuilder("import java.lang.reflect.Type;\n");
    for (String part : packages) {
      text.append(root).append(part).append("*;\n");
    }
    return text + "abstract class MixIn { @JSONField(serialize = false) String note; }\n";
  }

  /** The names inside are its own, since the library writes a name twice if two classes have it. */
  @Override
  String extras(Random random, String unique) {
    return random.nextInt(10) > 0
        ? ""
        : "public static class Part"
            + unique
            + " { public int shown"
            + unique
            + " = 1; @javax.xml.bind.annotation.XmlTransient public int marked"
            + unique
            + " = 2; }\n"
            + "@JSONField(unwrapped = true) public Part"
            + unique
            + " getPart"
            + unique
            + "() { return new Part"
            + unique
            + "(); }\n";
  }

  @Override
  String host(String chosenSettings, boolean viewed) {
    String filter =
        "public static class NoNotes implements PropertyFilter { public boolean apply(Object o, String n, Object v) { return !n.equals(\"note\"); } }\n";
    if (second) {
      // Its settings are global, so it has no mapper to name.
      return filter
          + "public static final Object mapper = JSONFactory.getDefaultObjectWriterProvider(); static { "
          + chosenSettings
          + " }\n"
          + "public static class Stars implements ObjectWriter<Object> { public void write(JSONWriter w, Object v, Object n, Type t, long f) { w.writeString(\"**\" + String.valueOf(v).length()); } }\n"
          + "public static class Upper implements ObjectReader<Object> { public Object readObject(JSONReader r, Type t, Object n, long f) { return r.readString().toUpperCase(Locale.ROOT); } }\n"
          + "public static String write(Object v) { return JSON.toJSONString(v); }\n"
          + "public static Object read(String json, Class<?> type) { return JSON.parseObject(json, type); }\n";
    }
    return filter
        + "public static final FastJsonConfig mapper; static { FastJsonConfig m = new FastJsonConfig(); m.setSerializeConfig(new SerializeConfig()); m.setParserConfig(new ParserConfig()); m.setSerializerFeatures(SerializerFeature.DisableCircularReferenceDetect);"
        + chosenSettings
        + " mapper = m; }\n"
        + "public static class Stars implements ObjectSerializer { public void write(JSONSerializer s, Object v, Object n, Type t, int f) { s.write(\"**\" + String.valueOf(v).length()); } }\n"
        + "public static class Upper implements ObjectDeserializer { public int getFastMatchToken() { return 0; } public <T> T deserialze(DefaultJSONParser p, Type t, Object n) { return (T) p.parse().toString().toUpperCase(Locale.ROOT); } }\n"
        + "public static String write(Object v) { return JSON.toJSONString(v, mapper.getSerializeConfig(), mapper.getSerializeFilters(), mapper.getSerializerFeatures()); }\n"
        + "public static Object read(String json, Class<?> type) { return JSON.parseObject(json, type, mapper.getParserConfig()); }\n";
  }
}
