package io.github.mcpgraft.internal.toolfile;

import io.github.mcpgraft.internal.Json;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** One call that a file asks for, as it was written. Two are equal wherever they stand. */
final class Setting {
  final String key;
  final int line;
  final Method method;

  /** Text, lists and literals; for a section, a list of settings. */
  final List<Object> arguments;

  private Setting(String section, Map<String, Object> call) {
    key = (String) call.get("key");
    line = (Integer) call.get("line");
    method = Grammar.INSTANCE.sections.get(section).get(key).get((Integer) call.get("overload"));
    arguments = new ArrayList<>(Json.asList(call.get("arguments")));
    for (int i = 0; i < method.getParameterCount(); i++) {
      Class<?> inner = Grammar.sectionOf(method, i);
      if (inner != null) {
        arguments.set(i, allOf(Grammar.nameOf(inner), arguments.get(i)));
      }
    }
  }

  /** From the engine's calls. */
  static List<Setting> allOf(String section, Object calls) {
    List<Setting> settings = new ArrayList<>();
    Json.<Map<String, Object>>asList(calls)
        .forEach(call -> settings.add(new Setting(section, call)));
    return settings;
  }

  /** The settings inside its last argument; none unless that is a section. */
  List<Setting> inner() {
    int last = method.getParameterCount() - 1;
    return last >= 0 && Grammar.sectionOf(method, last) != null
        ? Json.asList(arguments.get(last))
        : Collections.emptyList();
  }

  /** Whether it is one entry under {@code tools}. */
  boolean isTool() {
    return key.equals("tools") && method.getDeclaringClass() == FileKeys.Server.class;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Setting
        && method.equals(((Setting) other).method)
        && arguments.equals(((Setting) other).arguments);
  }

  @Override
  public int hashCode() {
    return key.hashCode() * 31 + arguments.hashCode();
  }
}
