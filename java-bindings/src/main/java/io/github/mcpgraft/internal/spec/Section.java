package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.internal.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One JSON object of the engine's settings. A value that cannot be right is reported under the name
 * of the builder's method, and left out.
 */
public final class Section {
  private static final Duration LONGEST = Duration.ofDays(366);

  public final Map<String, Object> values;
  private final List<String> problems;

  /** An empty object. */
  public Section(List<String> problems) {
    this(new LinkedHashMap<>(), problems);
  }

  private Section(Map<String, Object> values, List<String> problems) {
    this.values = values;
    this.problems = problems;
  }

  /** The object under this key, made on first use. */
  public Section section(String key) {
    Object inner = values.computeIfAbsent(key, absent -> new LinkedHashMap<>());
    return new Section(Json.asObject(inner), problems);
  }

  public boolean has(String key) {
    return values.containsKey(key);
  }

  /** Sets a value that needs no check. */
  public void put(String key, Object value) {
    values.put(key, value);
  }

  /** Adds to a list. */
  public void add(String key, Object item) {
    Json.asList(values.computeIfAbsent(key, absent -> new ArrayList<>())).add(item);
  }

  /** Sets a text or a path, which may have come from an environment variable that is not set. */
  public void text(String method, String key, Object value) {
    if (given(method, value)) {
      put(key, value.toString());
    }
  }

  /** Adds texts to a list. */
  public void texts(String method, String key, String... texts) {
    List<Object> list = Json.asList(values.computeIfAbsent(key, absent -> new ArrayList<>()));
    if (given(method, texts)) {
      Arrays.stream(texts).filter(text -> given(method, text)).forEach(list::add);
    }
  }

  /** Sets a count or a size. */
  public void number(String method, String key, long value, long least) {
    if (atLeast(method, value, least)) {
      put(key, value);
    }
  }

  /** Sets a duration, in milliseconds. */
  public void duration(String method, String key, Duration value) {
    if (sensible(method, value)) {
      put(key, value.toMillis());
    }
  }

  /** Sets a duration that may be zero, in milliseconds. */
  public void cacheTime(String method, String key, Duration value) {
    if (given(method, value)
        && holds(!value.isNegative(), method + " cannot be negative, but is " + value + ".")) {
      put(key, value.toMillis());
    }
  }

  /** Adds an icon. */
  public void icon(String uri, String mimeType) {
    add("icons", Json.object("src", String.valueOf(uri), "mimeType", mimeType));
  }

  /** Adds callers' names to a list. */
  public void callers(String method, String key, String... callers) {
    texts(method, key, callers);
    holds(
        callers == null || callers.length > 0,
        method + " was given no caller. Name one, or remove it.");
    String fault = method + " takes names, \"*\" or \"oauth:*\", but no pattern such as \"";
    for (String caller : callers == null ? new String[0] : callers) {
      boolean isName = caller == null || !caller.contains("*");
      holds(isName || caller.matches("((key|oauth|host):)?\\*"), fault + caller + "\".");
    }
  }

  /** Sets a rate limit. */
  public void rate(int calls, Duration period) {
    if (atLeast("rateLimit", calls, 1) && sensible("rateLimit", period)) {
      put("rate", Json.object("calls", calls, "per", period.toMillis()));
    }
  }

  /** Whether the value is there, and not empty. */
  public boolean given(String method, Object value) {
    boolean isText = value instanceof String || value instanceof Path;
    boolean missing = value == null || (isText && value.toString().isEmpty());
    return holds(!missing, method + " was given a null or empty value.");
  }

  /** Whether the value is large enough. */
  public boolean atLeast(String method, long value, long least) {
    return holds(value >= least, method + " must be at least " + least + ", but is " + value + ".");
  }

  private boolean sensible(String method, Duration value) {
    return given(method, value)
        && holds(
            value.compareTo(LONGEST) <= 0 && !value.isNegative() && value.toMillis() > 0,
            method + " must be from a millisecond to a year, but is " + value + ".");
  }

  /** Notes a problem unless the condition holds. */
  public boolean holds(boolean condition, String otherwise) {
    if (!condition) {
      problems.add(otherwise);
    }
    return condition;
  }
}
