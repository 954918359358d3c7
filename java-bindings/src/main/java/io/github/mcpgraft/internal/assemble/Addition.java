package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.call.Engine;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.render.RowFeed;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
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

  private final Assembler server;
  private final List<String> problems;
  private final Section definitions;
  private final List<Integer> numbers = new ArrayList<>();
  private boolean offersUploads;
  private Operation listCheck;

  Addition(Assembler server, List<String> problems) {
    this.server = server;
    this.problems = problems;
    definitions = new Section(problems);
  }

  /** Makes the definitions and operations of a catalogue, and notes its problems. */
  void define(CatalogueSpec catalogue) {
    Drafts drafts = new Drafts(catalogue, server.values, problems);
    List<String> undescribed = new ArrayList<>();
    boolean givesFiles = false;
    for (Draft draft : drafts.complete()) {
      EntrySpec spec = draft.spec;
      draft.definition.putAll(spec.listing.values);
      if (server.lacksIdentity && spec.endpoint() == null && draft.method != null) {
        draft.problem(
            "a header or a cookie gives a user only to endpoints, and this would run with none. Add"
                + " runAs(...), applicationLogin() or noHostIdentity().");
      }
      if (spec.kind == EntryKind.TOOL) {
        draft.attempt(
            spec.endpoint() == null
                ? () -> defineTool(draft, drafts)
                : () -> defineEndpoint(draft));
        givesFiles |= draft.givesFiles;
        if (!spec.listing.has("description")) {
          undescribed.add(spec.name);
        }
      } else {
        draft.attempt(
            () ->
                add(draft, new SurfaceEntry(draft), ReadProcedure.of(draft, server.values), null));
      }
    }
    if (givesFiles || server.values.binding.takesFiles) {
      server.checkFileFolder();
    }
    if (server.values.binding.takesFiles && !server.offersUploads && !offersUploads) {
      offersUploads = true;
      define(UploadTool.catalogue());
    }
    if (!undescribed.isEmpty()) {
      String names = Names.list(undescribed);
      Log.MAIN.warn(
          "These tools have no description, so a model must guess what they do: " + names + ".");
    }
    String withheld = String.join(", ", server.values.outputCheck.takeWithheld());
    if (!withheld.isEmpty()) {
      Log.MAIN.info("These properties are left out of results until revealed: " + withheld + ".");
    }
  }

  private void defineTool(Draft draft, Drafts drafts) {
    EntrySpec spec = draft.spec;
    SurfaceEntry entry = new SurfaceEntry(draft);
    int known = problems.size();
    ToolProcedure tool =
        draft.method == null
            ? new LambdaTool(draft, server.values)
            : new MethodTool(draft, server.values, drafts.methodsOf(spec.target).isRepository());
    if (problems.size() > known) {
      return;
    }
    describeTool(draft);
    draft.definition.putAll(Json.object("outputModel", tool.results.outputModel()));
    entry.outputs = tool::outputs;
    if (OwnTools.canQuery(server.spec, spec)) {
      draft.definition.put("rowFields", tool.results.rowFields());
    }
    boolean rehearses = draft.guards != null && draft.guards.canRehearse();
    add(draft, entry, tool, rehearses ? ((MethodTool) tool)::rehearse : null);
  }

  private void defineEndpoint(Draft draft) {
    EntrySpec spec = draft.spec;
    SurfaceEntry entry = new SurfaceEntry(draft);
    int known = problems.size();
    EndpointTool tool = new EndpointTool(draft, server.values, server.endpoints);
    if (problems.size() > known) {
      return;
    }
    describeTool(draft);
    draft.definition.putAll(spec.listing.values);
    draft.definition.put("endpoint", spec.endpoint().text.trim());
    entry.outputs = tool.answer::paths;
    listCheck = listCheck == null ? ListCheck.ofAll(server) : listCheck;
    spec.policy.put("listCheck", number(new ListCheck(tool.endpoint, listCheck)));
    if (server.spec.web.decidesWrites && spec.effect != Effect.READ_ONLY) {
      spec.policy.put("applicationDecides", true);
    }
    if (spec.endpoint().confirmationLookup != null) {
      spec.policy.put("looksUp", true);
    }
    add(draft, entry, tool, null);
  }

  private void describeTool(Draft draft) {
    checkName(draft.spec.name);
    if (draft.spec.task != null || server.spec.async) {
      draft.definition.put(
          "task", Objects.toString(draft.spec.task, "optional").toLowerCase(Locale.ROOT));
    }
  }

  /** Numbers an entry's operations. The rehearsal asks its proxy's guards, and may be null. */
  private void add(Draft draft, SurfaceEntry entry, Procedure body, Operation rehearsal) {
    EntrySpec spec = draft.spec;
    CallChain chain = server.chain;
    Map<String, Object> policy = Json.object("effect", Objects.toString(spec.effect, null));
    policy.putAll(spec.policy.values);
    if (!spec.callerChecks.isEmpty()) {
      policy.put("check", number(CallChain.callerCheck(spec.callerChecks)));
    }
    List<Consumer<HostCall>> checks = HostGuards.checks(draft, chain.identity);
    Procedure steps = CallChain.aroundMethod(draft, body);
    boolean isEndpoint = body instanceof EndpointTool;
    if (spec.effect == Effect.DESTRUCTIVE
        && (isEndpoint || !checks.isEmpty() || rehearsal != null)) {
      Procedure precheck =
          isEndpoint
              ? CallChain.aroundMethod(draft, ((EndpointTool) body).precheck())
              : new Precheck(steps, rehearsal);
      policy.put("precheck", number(chain.hooked(spec, true, checks, precheck)));
    }
    Map<String, Object> completers = new LinkedHashMap<>();
    for (String argument : spec.completers.keySet()) {
      Procedure completing = ReadProcedure.completing(spec, argument, server.values);
      completers.put(argument, number(chain.hooked(spec, true, checks, completing)));
      draft.definition.put("completers", completers);
    }
    Operation operation = chain.hooked(spec, spec.effect == Effect.READ_ONLY, checks, steps);
    int number = number(operation);
    if (OwnTools.canQuery(server.spec, spec)) {
      draft.definition.put("rowsOperation", number(RowFeed.through(operation)));
    }
    draft.definition.putAll(Json.object("name", spec.name, "operation", number, "policy", policy));
    definitions.add(spec.kind + "s", draft.definition);
    surface.put(number, entry);
  }

  /** Has the engine make these changes in the same step. */
  void along(Replacement changes) {
    problems.addAll(changes.objections.get());
    definitions.values.putAll(Json.object("replaces", changes.tools, "callers", changes.callers));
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
    int number = server.operations.add(operation);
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
    server.offersUploads |= offersUploads;
  }

  /** Forgets the operations, unless the engine has taken them. */
  void discardUnpublished() {
    numbers.forEach(server.operations::remove);
  }
}
