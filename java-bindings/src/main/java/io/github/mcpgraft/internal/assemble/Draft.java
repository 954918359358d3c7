package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.host.identity.MethodGuards;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One tool, resource or prompt while it is being assembled. */
final class Draft {
  final EntrySpec spec;
  final ResultRules result = new ResultRules();

  /** What the engine is told of it. */
  final Map<String, Object> definition = new LinkedHashMap<>();

  /** Null for a handler, and until a method that was named has been found. */
  HostMethod method;

  /** The method's guard annotations; null for a handler. */
  MethodGuards guards;

  /** Whether it is a tool whose result may be a download. */
  boolean givesFiles;

  /** The roles that the annotations of its JAX-RS resource name. */
  final List<String> endpointRoles = new ArrayList<>(0);

  final List<String> problems;

  Draft(EntrySpec spec, HostMethod method, List<String> problems) {
    this.spec = spec;
    this.method = method;
    this.problems = problems;
  }

  /** Notes why it cannot be registered, under its name. */
  void problem(String problem) {
    String where = spec.name == null ? spec.kind + "s(...)" : spec.name;
    problems.add(where + (method == null ? "" : " (" + method + ")") + ": " + problem);
  }

  void problem(String pattern, Object... arguments) {
    problem(String.format(pattern, arguments));
  }

  /** Runs a step of its assembly, and tells whether that came to its end. */
  boolean attempt(Runnable step) {
    try {
      step.run();
      return true;
    } catch (Misuse misuse) {
      problem(misuse.getMessage());
    } catch (TypeNotPresentException | LinkageError missing) {
      problem("one of its types cannot be loaded (" + missing + "). Add that to the class path.");
    }
    return false;
  }
}
