package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A generic type, by internal names. A primitive has its keyword, and an array one argument. */
final class TypeName {
  static final String ARRAY = "[]";
  static final String OBJECT = "java/lang/Object";

  String name;
  final List<TypeName> arguments = new ArrayList<>();

  TypeName(String name) {
    this.name = name;
  }

  static String simple(String internalName) {
    return internalName.substring(
        Math.max(internalName.lastIndexOf('/'), internalName.lastIndexOf('$')) + 1);
  }

  @Override
  public String toString() {
    if (name.equals(ARRAY)) {
      return arguments.get(0) + ARRAY;
    }
    return arguments.isEmpty()
        ? simple(name)
        : arguments.stream()
            .map(TypeName::toString)
            .collect(Collectors.joining(", ", simple(name) + "<", ">"));
  }
}
