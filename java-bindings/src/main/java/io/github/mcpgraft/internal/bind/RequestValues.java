package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.PageRequest;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.RequestLine;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One call's arguments, and the requests that are made from them, in the engine's form. */
public final class RequestValues {
  /** The page asked for, or null. */
  public final PageRequest page;

  private final RequestInputs inputs;
  private final Checked in;
  private final Object[] arguments;

  /** Each value is found once, since the server's may differ each time that it is asked. */
  private final Map<WireField, Object> values = new HashMap<>();

  RequestValues(RequestInputs inputs, Checked in) throws Exception {
    this.inputs = inputs;
    this.in = in;
    arguments = in.values(inputs.readers);
    page = inputs.paging.request(arguments, in);
    if (page != null) {
      in.call.attach(PageRequest.class, page);
    }
    // Now, while the call's hooks are around it.
    for (Collection<WireField> fields :
        Arrays.asList(inputs.variables.values(), inputs.query, inputs.form, inputs.jsonParts)) {
      fields.forEach(this::value);
    }
    value(inputs.body);
  }

  private RequestValues(RequestValues all, WireField list, Object item) {
    inputs = all.inputs;
    in = all.in;
    arguments = all.arguments;
    page = null;
    values.putAll(all.values);
    values.put(list, item);
  }

  /** These values once for each item, if one of a line's variables is a list; else null. */
  public List<RequestValues> forEachItem(RequestLine line) {
    for (String name : line.variables()) {
      WireField field = inputs.variables.getOrDefault(name, inputs.wire.byName.get(name));
      if (value(field) instanceof List) {
        return ((List<?>) value(field))
            .stream()
                .map(item -> new RequestValues(this, field, item))
                .collect(Collectors.toList());
      }
    }
    return null;
  }

  private Object value(WireField field) {
    try {
      if (field != null && !values.containsKey(field)) {
        values.put(field, field.value(null, arguments, in));
      }
      return values.get(field);
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** An input's value as it is sent, in this class if it fits; null if it is absent. */
  public Object get(String name, Class<?> type) {
    if (!inputs.wire.byName.containsKey(name)) {
      throw new IllegalArgumentException("The tool has no input named " + name + ".");
    }
    Object value = value(inputs.wire.byName.get(name));
    Object fitted = Literals.fit(value, type);
    return value == Checked.NULL ? null : fitted == null ? value : fitted;
  }

  private List<String> texts(String variable) {
    WireField field = inputs.variables.getOrDefault(variable, inputs.wire.byName.get(variable));
    Object value = value(field);
    List<String> texts = new ArrayList<>();
    for (Object item : value instanceof List ? (List<?>) value : Collections.singleton(value)) {
      if (item != null) {
        texts.add(text(item));
      }
    }
    if (value instanceof List && texts.stream().anyMatch(text -> text.contains(","))) {
      throw splits(variable);
    }
    return texts;
  }

  private static ToolException splits(String name) {
    return new ToolException(
        "An item of " + name + " holds a comma, at which the application would split it in two.");
  }

  private static String text(Object value) {
    return value instanceof BigDecimal
        ? ((BigDecimal) value).toPlainString()
        : value == null || value == Checked.NULL ? "" : value.toString();
  }

  /** A line's path as the application will see it, once decoded. */
  public String path(RequestLine line) {
    return line.path.fill(name -> String.join(",", texts(name)));
  }

  /** A request that has nothing but its line. */
  public Map<String, Object> request(RequestLine line) {
    List<Object> path = new ArrayList<>();
    for (int i = 0; i < line.path.literals.size(); i++) {
      path.add(line.path.literals.get(i));
      if (i < line.path.variables.size()) {
        path.add(Arrays.asList(line.path.variables.get(i), texts(line.path.variables.get(i))));
      }
    }
    List<Object> query = new ArrayList<>();
    for (String[] pair : line.query) {
      String variable = RequestLine.variableIn(pair[1]);
      for (String text : variable == null ? Collections.singletonList(pair[1]) : texts(variable)) {
        query.add(Arrays.asList(pair[0], text));
      }
    }
    return Json.object("method", line.verb, "path", path, "query", query);
  }

  /**
   * The tool's own request.
   *
   * @param stored the record's present state, which the caller's values change; or null
   */
  public Map<String, Object> request(Map<String, Object> stored) {
    Map<String, Object> request = request(inputs.line);
    Map<String, Object> query = members(inputs.query);
    Map<String, Object> form = members(inputs.form);
    Object body = value(inputs.body);
    if (stored != null) {
      Map<String, Object> kept = new LinkedHashMap<>(stored);
      if (inputs.storedKeys != null) {
        kept.keySet().retainAll(inputs.storedKeys);
      }
      if (inputs.body != null) {
        body = merged(kept, body == null ? Json.object() : body);
      } else {
        // A browser's form has no field for a relation, or for what is not set.
        kept.values().removeIf(value -> value == null || !isFlat(value));
        kept.keySet().removeAll(query.keySet());
        kept.forEach((form.isEmpty() && !inputs.query.isEmpty() ? query : form)::putIfAbsent);
      }
    }
    int sort = inputs.paging.sortIndex;
    if (sort >= 0 && arguments[sort] != null) {
      query.put("sort", arguments[sort].toString().replace(' ', ','));
    }
    // What the endpoint's own text fixes is not the caller's to send again.
    for (String[] fixed : inputs.line.query) {
      query.remove(fixed[0]);
      form.remove(fixed[0]);
    }
    query.forEach((key, value) -> addPairs(Json.asList(request.get("query")), key, value));
    if (body instanceof WireFile) {
      request.putAll(
          Json.object("file", ((WireFile) body).argument, "contentType", inputs.fileType));
    } else if (inputs.body == null && (!form.isEmpty() || inputs.line.verb.equals("POST"))) {
      List<Object> pairs = new ArrayList<>();
      form.forEach((key, value) -> addPairs(pairs, key, value));
      request.put("form", pairs);
    } else if (body != null && body != Checked.NULL) {
      request.put(inputs.isBodyText ? "text" : "json", inputs.isBodyText ? text(body) : body);
    } else if (inputs.body != null && inputs.body.index < 0) {
      request.put("json", Json.object());
    }
    if (inputs.isMultipart) {
      request.put("parts", takeParts(request));
    }
    if (page != null) {
      Object asked = Json.object("number", page.number, "size", page.size, "applied", page.applied);
      request.put("expected", Json.object("page", asked));
    }
    return request;
  }

  /** Takes the files out of a request's pairs, and adds the parts that are JSON. */
  private List<Object> takeParts(Map<String, Object> request) {
    List<Object> parts = new ArrayList<>();
    members(inputs.jsonParts)
        .forEach(
            (name, json) ->
                parts.add(Json.object("name", name, "json", json == Checked.NULL ? null : json)));
    for (String place : Arrays.asList("query", "form")) {
      List<Object> pairs = Json.asList(request.getOrDefault(place, new ArrayList<>()));
      pairs.removeIf(pair -> pair instanceof Map && parts.add(pair));
    }
    return parts;
  }

  private Map<String, Object> members(List<WireField> fields) {
    Map<String, Object> members = new LinkedHashMap<>();
    for (WireField field : fields) {
      if (value(field) != null) {
        members.put(field.key, value(field));
      }
    }
    return members;
  }

  private static boolean isFlat(Object value) {
    return value instanceof List
        ? ((List<?>) value).stream().allMatch(RequestValues::isFlat)
        : !(value instanceof Map);
  }

  /** Objects are merged at any depth. Any other value, a list too, takes the stored one's place. */
  private static Object merged(Object stored, Object sent) {
    if (!(stored instanceof Map && sent instanceof Map)) {
      return sent;
    }
    Map<String, Object> both = new LinkedHashMap<>(Json.asObject(stored));
    Json.asObject(sent).forEach((key, value) -> both.put(key, merged(both.get(key), value)));
    return both;
  }

  /**
   * Names what lies inside as Spring MVC and Struts do: {@code lines[0].note}, {@code map[key]}.
   */
  private static void addPairs(List<Object> pairs, String name, Object value) {
    if (value instanceof WireFile) {
      pairs.add(Json.object("name", name, "file", ((WireFile) value).argument));
    } else if (value instanceof Map) {
      boolean keyed = value instanceof WireObject.Keyed;
      Json.asObject(value)
          .forEach(
              (key, held) -> addPairs(pairs, name + (keyed ? "[" + key + "]" : "." + key), held));
    } else if (value instanceof List) {
      List<?> items = (List<?>) value;
      if (items.size() == 1 && isFlat(items) && text(items.get(0)).contains(",")) {
        throw splits(name);
      }
      for (int i = 0; i < items.size(); i++) {
        addPairs(pairs, items.get(i) instanceof Map ? name + "[" + i + "]" : name, items.get(i));
      }
      if (items.isEmpty()) {
        // With no parameter at all, an empty list would read as no filter.
        pairs.add(Arrays.asList(name, ""));
      }
    } else {
      pairs.add(Arrays.asList(name, text(value)));
    }
  }
}
