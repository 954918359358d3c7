package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.Json;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes what a server lays open: one fact a line, sorted, and the same on every run. */
final class SurfaceText {
  /** Named one by one, so that no new setting brings a secret into a committed file. */
  private static final String[] SERVER_GUARDS = {
    "allowAnonymous",
    "console",
    "hosts",
    "impliedScopes",
    "limits",
    "metricsReaders",
    "noKeysInQuery",
    "origins",
    "readOnly",
    "writers"
  };

  /** Settings whose values are secret, or differ from run to run. */
  private static final String[] PRESENCE_ONLY = {
    "authenticator", "keyFile", "keySets", "oauth", "check", "interrupter"
  };

  private final Set<String> lines = new TreeSet<>();

  private SurfaceText() {}

  /** The surface as it is now, with whatever was added while running. */
  static String of(
      Map<String, Object> guard,
      AroundCall identity,
      Collection<SurfaceEntry> entries,
      Map<String, Object> ownTools) {
    SurfaceText text = new SurfaceText();
    text.addSetting("server:", ownTools);
    text.addServer(plain(guard), identity);
    entries.forEach(text::addEntry);
    return String.join("\n", text.lines) + "\n";
  }

  private void addServer(Map<String, Object> guard, AroundCall identity) {
    // It differs from one machine to the next.
    Json.asObject(guard.get("limits")).remove("maxHeap");
    for (String name : SERVER_GUARDS) {
      addSetting("server: guard " + name, guard.get(name));
    }
    addPresent("server: guard ", guard);
    for (Map<String, Object> key : list(guard.get("keys"))) {
      add("server: key " + key.get("name"));
      addSetting("server: key " + key.get("name") + " scope", key.get("scopes"));
    }
    if (identity != null) {
      add("server: guard identity " + identity.getClass().getSimpleName());
    }
  }

  private void addEntry(SurfaceEntry exposed) {
    Map<String, Object> definition = plain(exposed.definition);
    String entry = exposed.kind + " " + definition.get("name") + ": ";
    Map<String, Object> policy = Json.asObject(definition.get("policy"));
    // An operation's number. The guards that it asks have lines of their own.
    policy.remove("precheck");
    policy.remove("listCheck");
    Object effect = policy.remove("effect");
    add(entry + "effect " + (effect == null ? "undeclared" : effect));
    addPresent(entry + "guard ", policy);
    policy.forEach((name, value) -> addSetting(entry + "guard " + name, value));
    exposed.guards.forEach(guard -> add(entry + "guard " + guard));
    addSetting(entry + "uri", definition.get("uri"));
    addSetting(entry + "endpoint", definition.get("endpoint"));
    addSetting(entry + "input", definition.get("inputSchema"));
    if (definition.containsKey("inputModel")) {
      Map<String, Object> model = Json.asObject(definition.get("inputModel"));
      addProperties(entry + "input ", model, list(model.get("beans")), new HashSet<>());
    }
    exposed.outputs.get().forEach(output -> add(entry + "output " + output));
  }

  /** A bean is spelled out where it is first met, so recursive and shared ones stay short. */
  private void addProperties(
      String prefix, Map<String, Object> bean, List<Map<String, Object>> beans, Set<Object> met) {
    for (Map<String, Object> property : list(bean.get("properties"))) {
      String path = prefix + property.get("name");
      Map<String, Object> type = Json.asObject(property.get("type"));
      String required = Boolean.TRUE.equals(property.get("required")) ? " required" : "";
      while (true) {
        Map<String, Object> limits = new TreeMap<>(type);
        limits.keySet().removeIf(key -> key.matches("kind|items|bean|bits|asString|values"));
        add(
            path
                + " "
                + type.get("kind")
                + required
                + (limits.isEmpty() ? "" : " " + json(limits)));
        for (Map<String, Object> choice : list(type.get("values"))) {
          add(path + " value " + choice.get("label"));
        }
        if (!type.containsKey("items")) {
          break;
        }
        path += "[]";
        required = "";
        type = Json.asObject(type.get("items"));
      }
      if (type.containsKey("bean") && met.add(type.get("bean"))) {
        addProperties(path + ".", beans.get((Integer) type.get("bean")), beans, met);
      }
    }
  }

  private void addPresent(String prefix, Map<String, Object> settings) {
    for (String name : PRESENCE_ONLY) {
      if (settings.remove(name) != null) {
        add(prefix + name);
      }
    }
  }

  /** One line for each leaf. Wording is no part of the surface. */
  private void addSetting(String prefix, Object value) {
    if (value instanceof Map) {
      Json.asObject(value)
          .forEach(
              (key, part) ->
                  addSetting(
                      prefix + " " + key,
                      key.equals("description") && part instanceof String ? null : part));
    } else if (value instanceof List) {
      Json.asList(value).forEach(item -> addSetting(prefix, item));
    } else if (value != null) {
      add(Boolean.TRUE.equals(value) ? prefix : prefix + " " + value);
    }
  }

  private void add(String line) {
    lines.add(line.replaceAll("\\R", " ").trim());
  }

  /** A copy as the engine read it, in maps, lists and scalars. */
  private static Map<String, Object> plain(Map<String, Object> value) {
    return Json.asObject(Json.read(Json.write(value)));
  }

  private static List<Map<String, Object>> list(Object value) {
    return value == null ? Collections.emptyList() : Json.asList(value);
  }

  private static String json(Object value) {
    return new String(Json.write(value), StandardCharsets.UTF_8);
  }
}
