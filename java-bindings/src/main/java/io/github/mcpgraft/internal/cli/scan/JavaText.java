package io.github.mcpgraft.internal.cli.scan;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Writes text from the scanned files into Java source, where it must stay text. */
final class JavaText {
  private final Map<String, String> bySimpleName = new HashMap<>();
  private final Set<String> imports = new TreeSet<>();

  /** These simple names are taken. */
  JavaText(String... reserved) {
    for (String name : reserved) {
      bySimpleName.put(name, name);
    }
  }

  /** For a line comment. The compiler reads a Unicode escape even there, so no backslash stays. */
  static String comment(String text) {
    return text.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]+", " ").replace('\\', '/');
  }

  static String literal(String text) {
    String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return '"' + escaped.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ") + '"';
  }

  static String literals(Collection<String> texts) {
    return texts.stream().map(JavaText::literal).collect(Collectors.joining(", "));
  }

  /** Whether source code can write this name of a class or package. */
  static boolean isName(String name) {
    return name.matches("([\\p{L}_][\\p{L}\\d_]*+[.$]?)++");
  }

  static String sourceName(String className) {
    return className.replace(OutlineLoader.STAND_IN.replace('/', '.'), "").replace('$', '.');
  }

  /** A class's simple name, now imported, or its full name if another class has the simple one. */
  String use(String className) {
    String full = sourceName(className);
    String simple = full.substring(full.lastIndexOf('.') + 1);
    if (!bySimpleName.computeIfAbsent(simple, name -> full).equals(full)) {
      return full;
    }
    if (!full.equals(simple) && !full.equals("java.lang." + simple)) {
      imports.add(full);
    }
    return simple;
  }

  Set<String> imports() {
    return imports;
  }
}
