package io.github.mcpgraft.internal.expose;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.BeanSignature;
import io.github.mcpgraft.internal.bind.Binding;
import io.github.mcpgraft.internal.bind.InputRules;
import io.github.mcpgraft.internal.bind.Signature;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.mapper.Mappers;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.OutputCheck;
import io.github.mcpgraft.internal.render.Plans;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.render.Results;
import io.github.mcpgraft.internal.render.Wrappers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * How one server treats values, for its tools, resources, prompts and questions alike. Nothing here
 * may be used before the builder's settings are complete, since each decision is made once.
 */
public final class Values {
  /** The host's JSON mappers. */
  public final Mappers mappers = new Mappers();

  /** The host's types. */
  public final TypeModel types;

  /** What is shown of each class. */
  public final Plans plans;

  /** What results come inside of. */
  public final Wrappers wrappers = new Wrappers();

  /** The words for failures. */
  public final Failures failures = new Failures(null);

  /** Checks paths, and finds secrets. */
  public final OutputCheck outputCheck;

  /** What fills every parameter of a class. */
  public final Map<Class<?>, Function<Call, Object>> fromCall = new HashMap<>();

  final Binding binding;
  final Registration registration;

  private final Map<Class<?>, BeanSignature> forms = new ConcurrentHashMap<>();
  private volatile Results anyResults;
  private volatile Results embeddedResults;

  /** The values of the server that this registration makes. */
  public Values(Registration registration) {
    this.registration = registration;
    types = new TypeModel(mappers);
    plans = new Plans(types);
    outputCheck = new OutputCheck(plans);
    binding = new Binding(types, plans, registration, fromCall);
  }

  /** The methods of an object, which may be a proxy. */
  public HostObject methodsOf(Object target) {
    return new HostObject(types, target);
  }

  /**
   * A method's inputs, as its annotations alone describe them.
   *
   * @throws Misuse with the first thing that is wrong
   */
  public Signature signature(HostMethod method) {
    return new Signature(
        binding,
        method,
        new InputRules(),
        problem -> {
          throw new Misuse(problem);
        });
  }

  /**
   * A bean as a set of inputs.
   *
   * @throws Misuse if callers cannot fill one
   */
  public BeanSignature form(Class<?> type) {
    return forms.computeIfAbsent(type, bean -> new BeanSignature(binding, bean));
  }

  /** Replies with any value as a tool would. It throws if the value reports a failure. */
  public void reply(Call call, Object value) {
    if (anyResults == null) {
      anyResults = plainResults(JavaType.of(Object.class));
    }
    anyResults.reply(call, value, null, null);
  }

  /** A map as a tool's result would show it, parsed. It overwrites the call's reply. */
  public Object rendered(Call call, Map<String, ?> map) {
    if (embeddedResults == null) {
      ResultRules rules = new ResultRules();
      rules.notesInside = true;
      embeddedResults =
          new Results(
              plans, wrappers, registration.resultWriters, JavaType.of(Object.class), rules);
    }
    Buffer out = call.reply(Call.ReplyKind.TEXT);
    embeddedResults.reply(call, map, null, null);
    return Json.read(Arrays.copyOf(out.bytes, out.size));
  }

  /**
   * Holds the return type of a resource or prompt to the rules for a tool's.
   *
   * @throws Misuse if it is an undeclared envelope, or the host filters it
   */
  public void checkResult(JavaType returned) {
    outputCheck.filter(
        plainResults(returned).declared.row,
        problem -> {
          throw new Misuse(problem);
        });
  }

  private Results plainResults(JavaType returned) {
    return new Results(plans, wrappers, registration.resultWriters, returned, new ResultRules());
  }
}
