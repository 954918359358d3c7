package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.bind.BeanReader.Changes;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A controller's arguments, as the request parameters that would have carried them over HTTP. An
 * application's log redacts those by name, and falls back on the bare arguments if there are none.
 */
public final class FormParameters {
  /** The values of each parameter. */
  public final Map<String, String[]> values = new LinkedHashMap<>();

  /** Adds an argument. A bean's properties and a map's keys are named without it, as in a form. */
  void addArgument(String name, Object value) {
    add(value instanceof Changes || value instanceof Map ? "" : name, value);
  }

  private void add(String name, Object value) {
    String prefix = name.isEmpty() ? "" : name + ".";
    if (value instanceof Changes) {
      Changes changes = (Changes) value;
      for (Part part : changes.reader.parts()) {
        if (part.spread != null) {
          add(prefix + part.site.name, new Changes(part.spread, changes.values));
        } else if (part.site != null) {
          Object held = part.index >= 0 ? changes.values[part.index] : part.site.rule.fixedValue;
          add(part.key != null ? keyed(name, part.key) : prefix + part.site.name, held);
        }
      }
    } else if (value instanceof Map) {
      ((Map<?, ?>) value).forEach((key, held) -> add(keyed(name, String.valueOf(key)), held));
    } else {
      List<String> texts = new ArrayList<>();
      addTexts(value, texts);
      if (!texts.isEmpty()) {
        values.put(name, texts.toArray(new String[0]));
      }
    }
  }

  private static String keyed(String name, String key) {
    return name.isEmpty() ? key : name + "[" + key + "]";
  }

  private static void addTexts(Object value, List<String> texts) {
    if (value == null || value instanceof byte[] || value instanceof Map) {
      return;
    } else if (value == Checked.NULL) {
      texts.add("");
    } else if (value instanceof Optional) {
      addTexts(((Optional<?>) value).orElse(null), texts);
    } else if (value instanceof Collection) {
      ((Collection<?>) value).forEach(item -> addTexts(item, texts));
    } else if (value instanceof char[]) {
      texts.add(new String((char[]) value));
    } else if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        addTexts(Array.get(value, i), texts);
      }
    } else if (value instanceof Enum) {
      texts.add(((Enum<?>) value).name());
    } else if (value.getClass() == Date.class) {
      texts.add(((Date) value).toInstant().toString());
    } else if (Reflect.isPlatform(value.getClass())) {
      // Not an application's object, whose text may hold anything.
      texts.add(value.toString());
    }
  }
}
