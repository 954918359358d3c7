package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the one method that a name stands for. */
final class Overloads {
  private Overloads() {}

  /**
   * The method of this name and, unless null, these parameter types.
   *
   * @throws Misuse if there is none, or more than one
   */
  static HostMethod choose(HostObject object, String name, List<Class<?>> parameterTypes) {
    List<HostMethod> candidates = new ArrayList<>();
    List<String> signatures = new ArrayList<>();
    for (HostMethod method : object.overloads(name)) {
      if (Modifier.isPublic(method.method.getModifiers())) {
        candidates.add(method);
        signatures.add(method.signature());
      }
    }
    String owner = object.type().getSimpleName();
    if (candidates.isEmpty()) {
      throw new Misuse(
          "%s has no public method \"%s\". %s",
          owner, name, Names.suggest(name, object.publicNames()));
    }
    if (parameterTypes == null && candidates.size() == 1) {
      return candidates.get(0);
    }
    for (HostMethod method : candidates) {
      if (method.parameterClasses().equals(parameterTypes)
          || Arrays.asList(method.method.getParameterTypes()).equals(parameterTypes)) {
        return method;
      }
    }
    String fault =
        parameterTypes == null
            ? " is overloaded: "
            : " has no overload with those parameter types, only: ";
    throw new Misuse(
        "%s.%s%s%s. Choose one with parameterTypes(...).",
        owner, name, fault, String.join(", ", signatures));
  }
}
