package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.spec.Effect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.MethodNode;

/** An endpoint, or a method of a service or repository, that could become a tool. */
final class Candidate {
  final HostMethod method;

  /** It has no instructions if the method is abstract. */
  final MethodNode code;

  /** A name is null if the compiler kept none. */
  final List<String> parameterNames = new ArrayList<>();

  /** An endpoint's HTTP method; null if it takes any. */
  String verb;

  /** An endpoint's path inside the context path; null for any other candidate. */
  String path;

  /** Whether the handler adds nothing but variables to its controller's path. */
  boolean isAtRoot;

  /**
   * What to ask the container for: an interface where there is one, since a proxy may be no more.
   */
  Class<?> beanType;

  boolean isRepository;
  boolean overloaded;

  /** The pages and endpoints that call a service's method. */
  final List<Handler> handlers = new ArrayList<>();

  Effect effect;

  /** The endpoint that gives the record which this one updates, or null. */
  Candidate loadFirst;

  /** The host's authorities that stand in for the checks that a direct call skips. */
  final Set<String> authorities = new LinkedHashSet<>();

  /** Why it cannot be turned on unseen. */
  final Set<String> obstacles = new LinkedHashSet<>();

  /** What to know before it goes to production. */
  final Set<String> warnings = new LinkedHashSet<>();

  Candidate(HostMethod method, MethodNode code) {
    this.method = method;
    this.code = code;
    for (int i = 0; i < method.parameterTypes.size(); i++) {
      String named = method.annotations(i).text("Param.value");
      parameterNames.add(named != null ? named : method.compiledName(i));
    }
  }

  boolean isEndpoint() {
    return path != null;
  }

  boolean reads() {
    return effect == Effect.READ_ONLY;
  }

  boolean isOn() {
    return reads() && obstacles.isEmpty();
  }

  String name() {
    return method.method.getName();
  }

  @Override
  public String toString() {
    return method.owner.getName() + "." + name();
  }
}
