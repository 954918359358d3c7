package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.ToolResult;
import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.BeanSignature;
import io.github.mcpgraft.internal.bind.Binding;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.ParameterSource;
import io.github.mcpgraft.internal.host.web.HostParameters;
import io.github.mcpgraft.internal.mapper.Mappers;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.render.Envelope;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.OutputCheck;
import io.github.mcpgraft.internal.render.Plans;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.render.Results;
import io.github.mcpgraft.internal.render.Selection;
import io.github.mcpgraft.internal.render.Treatment;
import io.github.mcpgraft.internal.render.Wrappers;
import io.github.mcpgraft.internal.spec.OutputRule;
import io.github.mcpgraft.internal.spec.OutputRule.Action;
import io.github.mcpgraft.internal.spec.ValueSpec;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** How one server treats values, for its tools, resources, prompts and questions alike. */
public final class Values {
  public final TypeModel types;
  public final Plans plans;
  public final Wrappers wrappers = new Wrappers();
  public final Failures failures;
  public final OutputCheck outputCheck;
  public final Binding binding;
  final FileResults files = new FileResults();

  /** Writers for results of these classes, used in place of the renderer. */
  private final Map<Class<?>, BiConsumer<Call, Object>> writers = new LinkedHashMap<>();

  private final Map<Class<?>, BeanSignature> forms = new ConcurrentHashMap<>();
  private final Consumer<String> problems;
  private volatile Results anyResults;
  private volatile Results embeddedResults;

  /**
   * Applies a spec.
   *
   * @param onClose takes what must run once the server has closed
   */
  public Values(ValueSpec spec, Consumer<Runnable> onClose, Consumer<String> problems) {
    this.problems = problems;
    Mappers mappers = new Mappers();
    spec.jsonMappers.forEach(mapper -> attempt(() -> mappers.choose(mapper), ""));
    spec.mixInSources.forEach(mapper -> attempt(() -> mappers.add(mapper), ""));
    types = new TypeModel(mappers);
    types.converters.putAll(spec.converters);
    types.zone = spec.zone;
    plans = new Plans(types);
    plans.budget = spec.maxResultBytes;
    failures = new Failures(null, spec.exceptions);
    outputCheck = new OutputCheck(plans);
    ParameterSource context = (type, marks) -> type == McpContext.class ? Call::context : null;
    List<ParameterSource> sources = Arrays.asList(new HostParameters(), context);
    binding = new Binding(types, plans, spec, sources, HostParameters::mvcModel, onClose);
    for (Class<?> type : Arrays.asList(ToolResult.class, Content.class, Content[].class)) {
      writers.put(type, (call, result) -> ContentReplies.tool(call, result, this));
    }
    spec.outputRules.forEach(rule -> applyToClass(rule));
    spec.envelopes.forEach(
        (type, members) ->
            wrappers.envelopes.put(type, members == null ? null : new Envelope(type, members)));
    wrappers.link(types, problems);
    check(plans.views, "The view of ");
    check(plans.rules, "A rule for ");
  }

  private void attempt(Runnable step, String opening) {
    try {
      step.run();
    } catch (Misuse misuse) {
      problems.accept(opening + misuse.getMessage());
    }
  }

  private void applyToClass(OutputRule rule) {
    String owner = rule.type.getSimpleName();
    boolean isView = rule.action == Action.SHOW_ONLY;
    for (String path : rule.paths) {
      if (!isView && path.contains(".")) {
        problems.accept(
            String.format(
                "A rule for %s names \"%s\", which is a path."
                    + " Give the rule to the class that has the property.",
                owner, path));
      }
    }
    Selection selection =
        (isView ? plans.views : plans.rules).computeIfAbsent(rule.type, key -> new Selection());
    String opening = rule.action.name().toLowerCase(Locale.ROOT) + "(" + owner + ".class): ";
    attempt(() -> apply(rule, selection), opening);
  }

  /** Adds a rule to what is said of a class, or of a tool's rows. */
  public void apply(OutputRule rule, Selection selection) {
    if (rule.action == Action.SHOW_ONLY) {
      selection.allow(rule.paths);
      return;
    }
    for (String path : rule.paths) {
      Treatment treatment = selection.at(path).treatment;
      treatment.revealed |= rule.action == Action.REVEAL;
      treatment.hidden |= rule.action == Action.HIDE;
      if (rule.action == Action.MASK) {
        plans.mask(selection, path, (Integer) rule.arguments[0], (Integer) rule.arguments[1]);
      } else if (rule.action == Action.LABELS) {
        treatment.labels = new Choices(rule.arguments);
      }
    }
  }

  private void check(Map<Class<?>, Selection> selections, String opening) {
    for (Class<?> type : selections.keySet()) {
      Selection selection = selections.get(type);
      if (selection.conceals()) {
        refuseConverters(type, opening);
      }
      outputCheck.paths(JavaType.of(type), selection, opening + type.getSimpleName(), problems);
    }
  }

  /** A converter may put any property under any key, so no rule could be held to. */
  private void refuseConverters(Class<?> ruled, String opening) {
    for (Class<?> converted : types.converters.keySet()) {
      Kind simpler = types.kind(types.converters.get(converted).simplerClass());
      boolean related = ruled.isAssignableFrom(converted) || converted.isAssignableFrom(ruled);
      if (related && ruled != Object.class && !simpler.isScalar()) {
        problems.accept(
            opening
                + ruled.getSimpleName()
                + " cannot hold, since converter("
                + converted.getSimpleName()
                + ".class, ...) decides what is shown. Leave the property out in the converter, or put the rule on the class that it gives.");
      }
    }
  }

  /**
   * A bean as a set of inputs.
   *
   * @throws Misuse if callers cannot fill one
   */
  public BeanSignature form(Class<?> type) {
    return forms.computeIfAbsent(type, bean -> new BeanSignature(binding, bean));
  }

  /** How results of a declared type are written. */
  public Results results(JavaType returned, ResultRules rules) {
    return new Results(plans, wrappers, writers, returned, rules);
  }

  /** The same, with a tool's own writers, to which this adds the server's. */
  Results results(
      JavaType returned, ResultRules rules, Map<Class<?>, BiConsumer<Call, Object>> own) {
    own.putAll(writers);
    return new Results(plans, wrappers, own, returned, rules);
  }

  /** Replies with any value as a tool would. It throws if the value reports a failure. */
  void reply(Call call, Object value) {
    if (anyResults == null) {
      anyResults = results(JavaType.of(Object.class), new ResultRules());
    }
    anyResults.reply(call, value, null, null);
  }

  /** A map as a result would show it, parsed; null if it is empty. It overwrites the reply. */
  Object rendered(Call call, Map<String, ?> map) {
    if (map.isEmpty()) {
      return null;
    }
    if (embeddedResults == null) {
      ResultRules rules = new ResultRules();
      rules.notesInside = true;
      embeddedResults = results(JavaType.of(Object.class), rules);
    }
    Buffer out = call.reply(Call.ReplyKind.TEXT);
    embeddedResults.reply(call, map, null, null);
    return Json.read(Arrays.copyOf(out.bytes, out.size));
  }
}
