package io.github.mcpgraft;

import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.expose.LambdaTool;
import io.github.mcpgraft.internal.expose.MethodTool;
import io.github.mcpgraft.internal.expose.Overloads;
import io.github.mcpgraft.internal.expose.ToolProcedure;
import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tools that wait to be enrolled. They are read only then, when every setting is known. */
final class ToolQueue {
  private final Values values;
  private final Registration registration;
  private final List<Request> requests = new ArrayList<>();
  private final Map<String, Consumer<ToolBuilder>> furtherSettings = new LinkedHashMap<>();
  private final Map<Object, HostObject> objects = new IdentityHashMap<>();

  ToolQueue(Values values, Registration registration) {
    this.values = values;
    this.registration = registration;
  }

  void addAnnotated(Object target) {
    requests.add(new Request(null, target, null));
  }

  void addNamed(String name, Object target, String methodName, Consumer<ToolBuilder> settings) {
    Request request = new Request(String.valueOf(name), target, settings);
    request.methodName = String.valueOf(methodName);
    requests.add(request);
  }

  void addLambda(String name, String schema, ToolHandler handler, Consumer<ToolBuilder> settings) {
    Request request = new Request(String.valueOf(name), handler, settings);
    request.schema = String.valueOf(schema);
    requests.add(request);
  }

  void configure(String name, Consumer<ToolBuilder> settings) {
    furtherSettings.merge(name, settings, Consumer::andThen);
  }

  boolean isEmpty() {
    return requests.isEmpty();
  }

  /** Adds the waiting tools, or their problems, to the registration, and forgets them. */
  void enrol() {
    try {
      List<Request> tools = new ArrayList<>();
      for (Request request : requests) {
        attempt(request, () -> expand(request, tools));
      }
      // One tool's masks bear on the inputs of all, so all are configured before any is built.
      Map<String, Request> byName = new HashMap<>();
      List<Request> configured = new ArrayList<>();
      for (Request tool : tools) {
        attempt(tool, () -> applySettings(tool, byName, configured));
      }
      List<String> undescribed = new ArrayList<>();
      for (Request tool : configured) {
        attempt(tool, () -> build(tool, undescribed));
      }
      for (String name : furtherSettings.keySet()) {
        if (!byName.containsKey(name)) {
          registration.problem(
              "configure names \""
                  + name
                  + "\", but the server has no such tool. "
                  + Names.suggest(name, byName.keySet()));
        }
      }
      report(undescribed);
    } finally {
      requests.clear();
      furtherSettings.clear();
      objects.clear();
    }
  }

  private void attempt(Request request, Runnable step) {
    try {
      step.run();
    } catch (Misuse misuse) {
      registration.problem(request + ": " + misuse.getMessage());
    } catch (TypeNotPresentException | LinkageError missing) {
      registration.problem(
          request
              + ": one of its types cannot be loaded ("
              + missing
              + "). Add that to the class path.");
    }
  }

  private HostObject methodsOf(Object target) {
    return objects.computeIfAbsent(target, values::methodsOf);
  }

  private void expand(Request request, List<Request> tools) {
    if (request.target == null || request.target instanceof Class) {
      throw new Misuse(
          "it was given " + request.target + ". Pass an object, once it has been created.");
    }
    if (request.name != null) {
      tools.add(request);
      return;
    }
    HostObject object = methodsOf(request.target);
    List<HostMethod> methods = object.annotated(Tool.class);
    if (methods.isEmpty()) {
      throw new Misuse(
          object.type().getSimpleName()
              + " has no @Tool method. Annotate one, or name its methods with readOnlyTools(...) or tool(...).");
    }
    McpTool group = Annotated.ofClass(object.type()).get(McpTool.class);
    String prefix = group == null || group.prefix().isEmpty() ? "" : group.prefix() + "_";
    for (HostMethod method : methods) {
      String declared = method.annotations().get(Tool.class).name();
      Request tool =
          new Request(
              prefix + (declared.isEmpty() ? method.method.getName() : declared),
              request.target,
              null);
      tool.method = method;
      tools.add(tool);
    }
  }

  private void applySettings(Request tool, Map<String, Request> byName, List<Request> configured) {
    Request namesake = byName.putIfAbsent(tool.name, tool);
    tool.builder = new ToolBuilder(values);
    if (tool.settings != null) {
      tool.settings.accept(tool.builder);
    }
    if (furtherSettings.containsKey(tool.name)) {
      furtherSettings.get(tool.name).accept(tool.builder);
    }
    if (tool.methodName != null) {
      tool.method =
          Overloads.choose(
              methodsOf(tool.target), tool.methodName, tool.builder.rules.parameterTypes);
    }
    if (namesake != null) {
      String other =
          namesake.method == null
              ? "another tool"
              : namesake.method.owner.getSimpleName() + "." + namesake.method.signature();
      throw new Misuse(
          "the name is taken by "
              + other
              + ". Rename one, with @Tool(name = ...), a prefix or tool(name, ...).");
    }
    if (tool.method != null) {
      tool.builder.annotate(tool.method);
    }
    configured.add(tool);
  }

  private void build(Request tool, List<String> undescribed) {
    ToolBuilder builder = tool.builder;
    builder.rules.inputs.readOnly = "readOnly".equals(builder.effect);
    builder.rules.result.readOnly = builder.rules.inputs.readOnly;
    builder.rules.inputs.writes = builder.effect != null && !builder.rules.inputs.readOnly;
    try {
      ToolProcedure procedure =
          tool.method == null
              ? new LambdaTool(tool.name, tool.schema, (ToolHandler) tool.target, builder.rules)
              : methodTool(tool);
      if (builder.rules.problems.isEmpty()) {
        procedure.define(builder.definition);
        builder.exposed.outputs = procedure::outputs;
        boolean lambda = tool.method == null;
        builder.enrol(
            registration,
            tool.name,
            lambda ? null : tool.target,
            lambda ? null : tool.method.method,
            procedure);
      }
    } finally {
      for (String problem : builder.rules.problems) {
        registration.problem(tool + ": " + problem);
      }
    }
    if (!builder.definition.containsKey("description")) {
      undescribed.add(tool.name);
    }
  }

  private MethodTool methodTool(Request tool) {
    boolean byName = tool.methodName != null;
    if (byName && tool.builder.effect == null) {
      tool.builder.rules.problems.add(
          "it does not say what it changes. Add readOnly(), writes() or destructive().");
    }
    MethodTool procedure = new MethodTool(tool.name, tool.method, tool.builder.rules);
    tool.builder.guards = procedure.guards;
    if (procedure.guards.canRehearse()) {
      tool.builder.rehearsal = procedure::rehearse;
    }
    if (byName) {
      procedure.checkExposedByName();
    }
    if (methodsOf(tool.target).isRepository()) {
      procedure.checkRepository();
    }
    return procedure;
  }

  private void report(List<String> undescribed) {
    if (!undescribed.isEmpty()) {
      Log.MAIN.warn(
          "These tools have no description, so a model must guess what they do: "
              + Names.list(undescribed)
              + ".");
    }
    List<String> withheld = values.outputCheck.takeWithheld();
    if (!withheld.isEmpty()) {
      Log.MAIN.info(
          "These properties are left out of results until revealed: "
              + String.join(", ", withheld)
              + ".");
    }
  }

  /** One tool, or one object's annotated tools, on the way to the engine. */
  private static final class Request {
    /** Null for an object's annotated tools. */
    final String name;

    /** The object, or a lambda tool's handler. */
    final Object target;

    final Consumer<ToolBuilder> settings;
    String methodName;
    String schema;
    HostMethod method;
    ToolBuilder builder;

    Request(String name, Object target, Consumer<ToolBuilder> settings) {
      this.name = name;
      this.target = target;
      this.settings = settings;
    }

    @Override
    public String toString() {
      return name == null ? "tools(...)" : method == null ? name : name + " (" + method + ")";
    }
  }
}
