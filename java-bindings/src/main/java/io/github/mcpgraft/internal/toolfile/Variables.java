package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.spec.BeanContainer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${NAME}} and {@code ${NAME:default}}. A value is never read as YAML. */
final class Variables {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{([^}:]+)(?::([^}]*))?}");

  private final List<BeanContainer> containers;

  Variables(List<BeanContainer> containers) {
    this.containers = containers;
  }

  String fill(String text) {
    if (!text.contains("${")) {
      return text;
    }
    StringBuffer filled = new StringBuffer();
    Matcher variable = VARIABLE.matcher(text);
    while (variable.find()) {
      String name = variable.group(1);
      String value = name == null ? "${" : valueOf(name.trim(), variable.group(2));
      variable.appendReplacement(filled, Matcher.quoteReplacement(value));
    }
    return variable.appendTail(filled).toString();
  }

  /** The same, in every text of a literal. */
  Object fillAll(Object literal) {
    if (literal instanceof List) {
      return Json.asList(literal).stream().map(this::fillAll).collect(toList());
    } else if (literal instanceof Map) {
      Map<String, Object> filled = new LinkedHashMap<>();
      Json.asObject(literal).forEach((key, value) -> filled.put(key, fillAll(value)));
      return filled;
    }
    return literal instanceof String ? fill((String) literal) : literal;
  }

  private String valueOf(String name, String fallback) {
    String value = name.isEmpty() ? null : System.getProperty(name, System.getenv(name));
    for (BeanContainer container : containers) {
      value = value == null ? container.property(name) : value;
    }
    if (value == null && fallback == null) {
      throw new Misuse(
          "${%1$s} is not set. Set it in the application's environment, or write ${%1$s:DEFAULT};"
              + " for the text itself, write $${%1$s}.",
          name);
    }
    return value == null ? fallback : value;
  }
}
