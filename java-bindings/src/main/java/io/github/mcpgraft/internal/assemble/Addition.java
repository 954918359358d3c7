package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.ToolHandler;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.bind.Signature;
import io.github.mcpgraft.internal.call.Engine;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.Operations;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.InputRules;
import io.github.mcpgraft.internal.spec.Section;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Tools, resources and prompts on their way to the engine, which takes all of them or none. */
final class Addition {
  private static final Pattern LEGAL_NAME = Pattern.compile("[A-Za-z0-9_.-]{1,128}");

  /** Clients put the server's name in front, and then allow about 60 characters. */
  private static final int LONGEST_PORTABLE_NAME = 40;

  /** What each entry lays open, by its operation. */
  final Map<Integer, SurfaceEntry> surface = new HashMap<>();

  private final Values values;
  private final CallChain chain;
  private final Operations operations;
  private final boolean async;
  private final List<String> problems;
  private final Section definitions;
  private final List<Integer> numbers = new ArrayList<>();

  Addition(
      Values values, CallChain chain, Operations operations, boolean async, List<String> problems) {
    this.values = values;
    this.chain = chain;
    this.operations = operations;
    this.async = async;
    this.problems = problems;
    definitions = new Section(problems);
  }

  /** Makes the definitions and operations of a catalogue, and notes its problems. */
  void define(CatalogueSpec catalogue) {
    Drafts drafts = new Drafts(catalogue, values, problems);
    List<String> undescribed = new ArrayList<>();
    for (Draft draft : drafts.complete()) {
      draft.attempt(() -> define(draft, drafts));
      if (draft.spec.kind == EntryKind.TOOL && !draft.spec.listing.has("description")) {
        undescribed.add(draft.spec.name);
      }
    }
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

  private void define(Draft draft, Drafts drafts) {
    EntrySpec spec = draft.spec;
    Map<String, Object> definition = new LinkedHashMap<>(spec.listing.values);
    SurfaceEntry entry = new SurfaceEntry(spec, definition);
    Procedure body;
    Operation rehearsal = null;
    if (spec.kind == EntryKind.TOOL) {
      int known = problems.size();
      ToolProcedure tool =
          draft.method == null
              ? new LambdaTool(draft, values)
              : new MethodTool(draft, values, drafts.methodsOf(spec.target).isRepository());
      if (problems.size() > known) {
        return;
      }
      checkName(spec.name);
      tool.define(definition);
      EntrySpec.TaskMode task =
          spec.task == null && async ? EntrySpec.TaskMode.OPTIONAL : spec.task;
      definition.compute(
          "task", (key, none) -> task == null ? null : task.name().toLowerCase(Locale.ROOT));
      entry.outputs = tool::outputs;
      rehearsal =
          draft.guards != null && draft.guards.canRehearse() ? ((MethodTool) tool)::rehearse : null;
      body = tool;
    } else {
      body = resourceOrPrompt(draft, definition);
    }
    Map<String, Object> policy = new LinkedHashMap<>(spec.policy.values);
    policy.putAll(Json.object("effect", Objects.toString(spec.effect, null)));
    if (!spec.callerChecks.isEmpty()) {
      policy.put("check", number(CallChain.callerCheck(spec.callerChecks)));
    }
    List<Consumer<HostCall>> checks = new HostGuards(draft, chain.hasIdentity(), problems).checks();
    Procedure steps = CallChain.aroundMethod(draft, body, definition.containsKey("outputModel"));
    if (spec.effect == Effect.DESTRUCTIVE && (!checks.isEmpty() || rehearsal != null)) {
      policy.put(
          "precheck", number(chain.hooked(spec, true, checks, new Precheck(steps, rehearsal))));
    }
    Map<String, Object> completers = new LinkedHashMap<>();
    spec.completers.forEach(
        (argument, completer) -> {
          Procedure completing = ReadProcedure.completing(spec.name, values, completer);
          completers.put(argument, number(chain.hooked(spec, true, checks, completing)));
          definition.put("completers", completers);
        });
    int operation = number(chain.hooked(spec, spec.effect == Effect.READ_ONLY, checks, steps));
    definition.putAll(Json.object("name", spec.name, "operation", operation, "policy", policy));
    definitions.add(spec.kind + "s", definition);
    surface.put(operation, entry);
  }

  /** The procedure outlives this addition, so its functions must not capture {@code this}. */
  private Procedure resourceOrPrompt(Draft draft, Map<String, Object> definition) {
    EntrySpec spec = draft.spec;
    Values values = this.values;
    ReadProcedure.Source source =
        call -> ((ToolHandler) spec.target).call(Json.asObject(call.inputJson()), call.context());
    if (draft.method != null) {
      Signature signature =
          new Signature(
              values.binding, draft.method, draft.guards, new InputRules(), Addition::refuse);
      values.outputCheck.filter(
          values.results(draft.method.returnType, new ResultRules()).declared.row,
          Addition::refuse);
      definition.put("inputModel", signature.model);
      source = signature::invoke;
    } else if (spec.kind == EntryKind.PROMPT) {
      Map<String, Object> schema =
          Json.object("type", "object", "properties", spec.promptArguments);
      schema.put("required", spec.requiredPromptArguments);
      schema.put("additionalProperties", false);
      definition.put("inputSchema", schema);
    }
    return new ReadProcedure(
        spec.name,
        values,
        source,
        spec.kind == EntryKind.PROMPT
            ? (call, value) -> ContentReplies.prompt(call, value, values)
            : (call, value) ->
                ContentReplies.resource(call, value, definition.get("mimeType"), values));
  }

  private static void refuse(String problem) {
    throw new Misuse(problem);
  }

  private void checkName(String name) {
    if (!LEGAL_NAME.matcher(name).matches()) {
      problems.add(
          "\""
              + name
              + "\" cannot name a tool. Use up to 128 ASCII letters, digits, _ and -, with @Tool(name = ...) or tool(name, ...).");
    } else if (name.length() > LONGEST_PORTABLE_NAME || name.contains(".")) {
      Log.MAIN.warn(
          String.format(
              "Some clients will reject the tool name %s. Keep it to %s letters, digits, _ and -.",
              name, LONGEST_PORTABLE_NAME));
    }
  }

  private int number(Operation operation) {
    int number = operations.add(operation);
    numbers.add(number);
    return number;
  }

  /**
   * Hands the definitions to the engine. With problems known, it is asked only for its own.
   *
   * @param engine null if it could not be opened, which has been noted as a problem
   * @throws IllegalStateException with every problem found, and nothing added
   */
  void publish(Engine engine) {
    try {
      if (engine != null) {
        engine.command(problems.isEmpty() ? "add" : "check", definitions.values);
      }
    } catch (IllegalArgumentException refusal) {
      Collections.addAll(problems, refusal.getMessage().split("\n"));
    }
    if (!problems.isEmpty()) {
      String count = problems.size() == 1 ? "1 problem stops" : problems.size() + " problems stop";
      throw new IllegalStateException(count + " registration:\n  " + String.join("\n  ", problems));
    }
    numbers.clear();
  }

  /** Forgets the operations, unless the engine has taken them. */
  void discardUnpublished() {
    numbers.forEach(operations::remove);
  }
}
