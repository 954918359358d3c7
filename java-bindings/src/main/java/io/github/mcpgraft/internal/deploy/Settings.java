package io.github.mcpgraft.internal.deploy;

import io.github.mcpgraft.internal.toolfile.TextValues;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** The application's {@code mcp.*} properties, and which of them nothing has asked for. */
public final class Settings {
  static final String PREFIX = "mcp.";

  private final UnaryOperator<String> values;
  private final Set<String> untaken = new TreeSet<>();
  private final Set<String> taken = new HashSet<>();
  private Map<String, String> fallbacks = Collections.emptyMap();

  /**
   * Reads a source of properties.
   *
   * @param names those that can be listed
   * @param values a property's value or null; it may know more names, as Spring does of variables
   */
  public Settings(Collection<String> names, UnaryOperator<String> values) {
    this.values = values;
    for (String name : names) {
      if (name.startsWith(PREFIX)) {
        // YAML's lists arrive as name[0], name[1], ...
        untaken.add(name.replaceFirst("\\[\\d+]$", ""));
      }
    }
  }

  /** Takes these, by their names without the prefix, where no property is set. */
  void fallBackTo(Map<String, String> fallbacks) {
    this.fallbacks = fallbacks;
  }

  /** A setting that is true or false. */
  boolean flag(String name, boolean fallback) {
    String text = take(name);
    try {
      return text == null ? fallback : TextValues.flag(text);
    } catch (IllegalArgumentException unfit) {
      throw new IllegalArgumentException(PREFIX + name + ": " + unfit.getMessage() + ".");
    }
  }

  /** A setting's value; null if it is unset or has been taken before. */
  String take(String name) {
    if (!taken.add(name)) {
      return null;
    }
    String value = read(PREFIX + name);
    for (String written : new TreeSet<>(untaken)) {
      if (TextValues.kebab(written).equals(PREFIX + name)) {
        untaken.remove(written);
        value = value == null ? read(written) : value;
      }
    }
    return value == null ? fallbacks.get(name) : value;
  }

  /** The settings named {@code name.KEY}, by their keys. */
  Map<String, String> takeBelow(String name) {
    Map<String, String> found = new LinkedHashMap<>();
    for (String written : new TreeSet<>(untaken)) {
      String[] parts = written.split("\\.", 3);
      if (parts.length == 3 && TextValues.kebab(parts[1]).equals(name)) {
        untaken.remove(written);
        found.put(parts[2], read(written));
      }
    }
    return found;
  }

  /** The names that nothing has asked for. */
  Set<String> untaken() {
    return untaken;
  }

  private String read(String name) {
    String value = values.apply(name);
    if (value != null) {
      return value.trim();
    }
    StringJoiner list = new StringJoiner(",");
    for (int i = 0; (value = values.apply(name + "[" + i + "]")) != null; i++) {
      list.add(value.trim());
    }
    return list.length() == 0 ? null : list.toString();
  }
}
