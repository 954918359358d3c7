package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A service's method that could become a tool. */
final class Candidate {
  /** The class of the object. */
  ClassNode service;

  /**
   * What to ask the container for: an interface where there is one, since a proxy may be no more.
   */
  String beanType;

  /** The method's code. */
  MethodNode method;

  /** Each declaration of the method, nearest first, and the class that has it. */
  final List<MethodNode> declarations = new ArrayList<>();

  final List<ClassNode> declarers = new ArrayList<>();

  /** A name is null if the compiler kept none. */
  final List<String> parameterNames = new ArrayList<>();

  List<TypeName> parameterTypes;
  TypeName result;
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

  @Override
  public String toString() {
    List<String> parameters = new ArrayList<>();
    for (int i = 0; i < parameterTypes.size(); i++) {
      String name = parameterNames.get(i);
      parameters.add(parameterTypes.get(i) + (name == null ? "" : " " + name));
    }
    return result
        + " "
        + TypeName.simple(beanType)
        + "."
        + method.name
        + "("
        + String.join(", ", parameters)
        + ")";
  }
}
