package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.Json;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Turns the JSON libraries' trees into maps and lists, whose keys meet the rule for secrets. */
final class JsonTrees {
  private static final String[] TREES = {
    "com.fasterxml.jackson.databind.JsonNode",
    "tools.jackson.databind.JsonNode",
    "org.codehaus.jackson.JsonNode",
    "com.google.gson.JsonElement",
    "org.json.JSONObject",
    "org.json.JSONArray",
    "org.json.JSONObject$Null",
    "cn.hutool.json.JSONNull",
    "javax.json.JsonValue",
    "jakarta.json.JsonValue"
  };

  private JsonTrees() {}

  /** The conversion for a class of tree nodes; null for any other class. */
  static Conversion conversion(Class<?> type) {
    if (!Reflect.is(type, TREES)) {
      return null;
    }
    Conversion conversion = new Conversion(Object.class, opener(type), parser(type));
    conversion.holdsJson = true;
    return conversion;
  }

  /** Null where the tree's library has a mapper, which is then asked to read it. */
  private static Function<Object, Object> parser(Class<?> type) {
    for (Constructor<?> parse : type.getConstructors()) {
      Class<?>[] types = parse.getParameterTypes();
      if (type.getName().startsWith("org.json.")
          && Arrays.equals(types, new Object[] {String.class})) {
        return json -> Creators.create(parse, Json.text(json));
      }
    }
    return null;
  }

  /** Jackson's trees can hold beans, which must not be printed by Jackson's rules. */
  private static Function<Object, Object> opener(Class<?> type) {
    switch (type.getSimpleName()) {
      case "POJONode":
        return node -> Reflect.call(node, "getPojo");
      case "ArrayNode":
        return node -> {
          List<Object> items = new ArrayList<>();
          ((Iterable<?>) node).forEach(items::add);
          return items;
        };
      case "ObjectNode":
        for (String name : new String[] {"properties", "fields", "getFields"}) {
          Method members = Reflect.method(type, name);
          if (members != null) {
            return node -> asMap(Reflect.invoke(members, node));
          }
        }
        throw new IllegalStateException(type + " does not list its members.");
      default:
        return tree -> Json.read(tree.toString());
    }
  }

  private static Map<Object, Object> asMap(Object members) {
    Map<Object, Object> map = new LinkedHashMap<>();
    Iterator<?> entries =
        members instanceof Iterable ? ((Iterable<?>) members).iterator() : (Iterator<?>) members;
    while (entries.hasNext()) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) entries.next();
      map.put(entry.getKey(), entry.getValue());
    }
    return map;
  }
}
