package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.HostMethod;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.MethodNode;

/** A service's method that could become a tool. */
final class Candidate {
  /** The class of the object. */
  Class<?> service;

  /**
   * What to ask the container for: an interface where there is one, since a proxy may be no more.
   */
  Class<?> beanType;

  HostMethod method;
  MethodNode code;

  /** A name is null if the compiler kept none. */
  final List<String> parameterNames = new ArrayList<>();

  boolean overloaded;
  final List<Handler> handlers = new ArrayList<>();

  /** readOnly, writes or destructive. */
  String effect;

  /** It returns a whole list, however long. */
  boolean unpaged;

  /** The host's authorities that stand in for the checks that a tool skips. */
  final Set<String> authorities = new LinkedHashSet<>();

  /** Why it cannot be turned on unseen. */
  final Set<String> obstacles = new LinkedHashSet<>();

  /** What to know before it goes to production. */
  final Set<String> warnings = new LinkedHashSet<>();

  int score;

  boolean reads() {
    return effect.equals("readOnly");
  }

  String name() {
    return method.method.getName();
  }

  @Override
  public String toString() {
    List<String> parameters = new ArrayList<>();
    for (int i = 0; i < parameterNames.size(); i++) {
      String name = parameterNames.get(i);
      parameters.add(method.parameterTypes.get(i) + (name == null ? "" : " " + name));
    }
    return String.format(
        "%s %s.%s(%s)",
        method.returnType, beanType.getSimpleName(), name(), String.join(", ", parameters));
  }
}
