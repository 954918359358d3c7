package io.github.mcpgraft.internal.cli.remote;

import io.github.mcpgraft.internal.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Reads JSON that came from outside, where any part may be missing or of another type. */
final class Messages {
  private Messages() {}

  /** Null if it is not JSON. */
  static Object parse(byte[] json) {
    try {
      return Json.read(json);
    } catch (IllegalArgumentException notJson) {
      return null;
    }
  }

  static Object at(Object value, String... path) {
    for (String key : path) {
      value = object(value).get(key);
    }
    return value;
  }

  static String text(Object value, String... path) {
    Object found = at(value, path);
    return found instanceof String ? (String) found : null;
  }

  static Map<String, Object> object(Object value) {
    return value instanceof Map ? Json.asObject(value) : Collections.emptyMap();
  }

  static List<Object> list(Object value) {
    return value instanceof List ? Json.asList(value) : Collections.emptyList();
  }

  /** Whether this is the reply to the request with that id. */
  static boolean answers(Object message, Object id) {
    return id.equals(at(message, "id"))
        && (at(message, "result") != null || at(message, "error") != null);
  }

  /** A server's text, short and unable to steer a terminal. */
  static String printable(Object text) {
    String plain = String.valueOf(text).replaceAll("[\\p{C}\\s]+", " ").trim();
    return plain.length() > 400 ? plain.substring(0, 400) + "..." : plain;
  }
}
