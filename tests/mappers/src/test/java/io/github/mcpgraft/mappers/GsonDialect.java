package io.github.mcpgraft.mappers;

/** Gson. */
final class GsonDialect extends Dialect {
  GsonDialect(String library) {
    super(library);
    annotatesMethods = false;
    add(others, "jackson-2.15.2");
    add(onClass, "@com.fasterxml.jackson.annotation.JsonIgnoreProperties(\"%p\")", "@Since(1.0)");
    add(
        onAnyProperty,
        "@SerializedName(\"%n\")",
        "@Expose",
        "@Expose(serialize = false)",
        "@Expose(deserialize = false)",
        "@Since(3.0)",
        "@com.fasterxml.jackson.annotation.JsonIgnore",
        "@com.fasterxml.jackson.annotation.JsonProperty(\"%n\")");
    add(onConstant, "@SerializedName(\"%n\")");
    if (since(2, 8)) {
      add(onText, "@JsonAdapter(Stars.class)");
      add(onAnyProperty, "@SerializedName(value = \"%n\", alternate = \"%n\")");
    }
    add(
        settings,
        "m.setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES);",
        "m.setFieldNamingPolicy(FieldNamingPolicy.UPPER_CAMEL_CASE);",
        "m.excludeFieldsWithoutExposeAnnotation();",
        "m.setVersion(2.0);",
        "m.excludeFieldsWithModifiers(8, 4);",
        "m.setLongSerializationPolicy(LongSerializationPolicy.STRING);",
        "m.registerTypeAdapter(String.class, new Stars());",
        "m.registerTypeAdapter(C0.class, (JsonSerializer<Object>) (v, t, c) -> new JsonPrimitive(v.toString()));",
        "m.addSerializationExclusionStrategy(new NoNotes());");
  }

  @Override
  String prelude() {
    return "import com.google.gson.*;\nimport com.google.gson.annotations.*;\nimport com.google.gson.stream.*;\n"
        + "class Stars extends TypeAdapter<String> { public Stars() {}\n"
        + "public void write(JsonWriter w, String v) throws java.io.IOException { w.value(v == null ? null : \"**\" + v.length()); }\n"
        + "public String read(JsonReader r) throws java.io.IOException { return r.nextString().toUpperCase(Locale.ROOT); } }\n"
        + "class NoNotes implements ExclusionStrategy { public boolean shouldSkipClass(Class<?> c) { return false; }\n"
        + "public boolean shouldSkipField(FieldAttributes f) { return f.getName().equals(\"note\"); } }\n";
  }

  @Override
  String host(String chosenSettings, boolean viewed) {
    return "public static final Gson mapper; static { GsonBuilder m = new GsonBuilder().setDateFormat(\"yyyy-MM-dd'T'HH:mm:ssXXX\");"
        + chosenSettings
        + " mapper = m.create(); }\n"
        + "public static String write(Object v) { return mapper.toJson(v); }\n"
        + "public static Object read(String json, Class<?> type) { return mapper.fromJson(json, type); }\n";
  }
}
