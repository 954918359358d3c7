package io.github.mcpgraft.mappers;

import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Serves one class as a tool's result and as its argument, and holds both against the library. */
final class Comparison {
  /** The application, with its mapper. What the library fails at gives null. */
  interface Host {
    Object mapper();

    String write(Object value);

    Object read(String json, Class<?> type);

    /** Adds a tool "it" that returns a sample of the class. */
    void returning(McpServer.Builder builder, Class<?> type);

    /** Adds a tool "it" whose argument "value" is of the class. */
    void taking(McpServer.Builder builder, Class<?> type);

    Object sample(Class<?> type);

    /** The argument that the tool got last. */
    Object taken();
  }

  final Differences differences = new Differences();

  /** The inputs that set the same state as the library, and the classes that it cannot write. */
  int inputs;

  int unwritable;

  private final Host host;
  private InProcessClient client;

  Comparison(Host host) {
    this.host = host;
  }

  void compare(Class<?> type) {
    compareResult(type);
    compareArguments(type);
  }

  private McpServer serve(Consumer<McpServer.Builder> tool) {
    client = new InProcessClient();
    McpServer.Builder builder =
        McpServer.sync(client).allowAnonymous().rateLimit(1_000_000).jsonMapper(host.mapper());
    tool.accept(builder);
    return RunningServer.start(builder);
  }

  private void compareResult(Class<?> type) {
    Object theirs = parse(host.write(host.sample(type)));
    if (theirs == null) {
      unwritable++;
      return;
    }
    try (McpServer server = serve(builder -> host.returning(builder, type))) {
      InProcessClient.Result result = client.call("it", "{}");
      List<Map<String, Object>> blocks = list(result.result().get("content"));
      String note = (String) blocks.get(blocks.size() - 1).get("text");
      Object ours = result.isError() ? null : parse(result.text());
      if (ours == null && note.contains("Withheld from this result: result ")) {
        differences.withheld++;
      } else if (ours == null) {
        differences.found.add("we said: " + result.text());
      } else {
        differences.ofResults("result", ours, theirs, blocks.size() > 1 ? note : "");
      }
    } catch (IllegalStateException refusal) {
      if (!theirs.equals(Collections.emptyMap())) {
        differences.found.add("the library writes " + theirs + ", but " + refusal.getMessage());
      }
    }
  }

  private void compareArguments(Class<?> type) {
    McpServer server;
    try {
      server = serve(builder -> host.taking(builder, type));
    } catch (IllegalStateException refusal) {
      if (!refusal.getMessage().contains("has no property that a caller may set")) {
        differences.found.add(refusal.getMessage());
      }
      return;
    }
    try (McpServer closing = server) {
      Map<String, Object> schema = properties(client.listTools().get(0).get("inputSchema"));
      Object blank = host.read("{}", type);
      Set<String> settable = new HashSet<>();
      Map<String, Object> advertised = properties(schema.get("value"));
      for (Map.Entry<String, Object> property : advertised.entrySet()) {
        Object sample = sample(map(property.getValue()));
        Object theirs = sample == null ? null : host.read(object(property.getKey(), sample), type);
        if (theirs != null && blank != null) {
          compareSet(object(property.getKey(), sample), theirs);
          settable.addAll(changed(blank, theirs));
        } else {
          blank = null;
        }
      }
      for (String field : blank == null ? settable : Differences.state(blank).keySet()) {
        if (blank != null && !advertised.containsKey(field)) {
          tryUnadvertised(field, blank, settable, type);
        }
      }
    }
  }

  private void compareSet(String json, Object theirs) {
    InProcessClient.Result result = client.call("it", "{\"value\":" + json + "}");
    if (result.isError()) {
      if (!result.text().contains("is required")) {
        differences.found.add(json + " was refused: " + result.text());
      }
      return;
    }
    List<String> changed = changed(host.taken(), theirs);
    inputs += changed.isEmpty() ? 1 : 0;
    for (String field : changed) {
      differences.found.add(
          String.format(
              "%s made %s %s for us, and %s for the library",
              json,
              field,
              Differences.state(host.taken()).get(field),
              Differences.state(theirs).get(field)));
    }
  }

  /** Under a field's Java name, nothing may change that the library would not let change. */
  private void tryUnadvertised(String field, Object blank, Set<String> settable, Class<?> type) {
    for (Object sample : new Object[] {7, true}) {
      if (!client.call("it", "{\"value\":" + object(field, sample) + "}").isError()) {
        List<String> changed = changed(blank, host.taken());
        changed.removeAll(settable);
        Object theirs = host.read(object(field, sample), type);
        if (theirs != null) {
          changed.retainAll(changed(theirs, host.taken()));
        }
        if (!changed.isEmpty()) {
          differences.found.add("only we set " + changed + " from " + field);
        }
      }
    }
  }

  private static List<String> changed(Object before, Object after) {
    Map<String, String> old = Differences.state(before);
    List<String> changed = new ArrayList<>();
    Differences.state(after)
        .forEach((name, now) -> changed.add(now.equals(old.get(name)) ? null : name));
    changed.removeIf(name -> name == null);
    return changed;
  }

  /** A value that fits a schema, or null for a date, whose spellings are tested apart. */
  private static Object sample(Map<String, Object> schema) {
    if (schema.containsKey("enum")) {
      return list(schema.get("enum")).get(0);
    }
    String about = schema.get("format") + " " + schema.get("description");
    switch ((String) schema.get("type")) {
      case "boolean":
        return true;
      case "array":
        Object item = sample(map(schema.get("items")));
        return item == null ? null : Collections.singletonList(item);
      case "object":
        if (schema.containsKey("additionalProperties")) {
          Object value = sample(map(schema.get("additionalProperties")));
          return value == null ? null : Collections.singletonMap("key", value);
        }
        for (Map.Entry<String, Object> property : properties(schema).entrySet()) {
          Object value = sample(map(property.getValue()));
          if (value != null) {
            return Collections.singletonMap(property.getKey(), value);
          }
        }
        return Collections.emptyMap();
      case "string":
        return about.matches("(?is).*(date|time).*")
            ? null
            : about.contains("null null") ? "sent" : "7";
      default:
        return 7;
    }
  }

  private static String object(String key, Object value) {
    return JsonWriter.string(Collections.singletonMap(key, value));
  }

  private static Object parse(String json) {
    try {
      return json == null ? null : JsonParser.any().from(json);
    } catch (JsonParserException notJson) {
      return null;
    }
  }

  private static Map<String, Object> properties(Object schema) {
    Object properties = schema == null ? null : map(schema).get("properties");
    return properties == null ? Collections.emptyMap() : map(properties);
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> map(Object value) {
    return (Map<String, Object>) value;
  }

  @SuppressWarnings("unchecked")
  private static <T> List<T> list(Object value) {
    return (List<T>) value;
  }
}
