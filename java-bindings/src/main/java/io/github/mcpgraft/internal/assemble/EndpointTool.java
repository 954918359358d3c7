package io.github.mcpgraft.internal.assemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Precondition;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.RequestInputs;
import io.github.mcpgraft.internal.bind.RequestValues;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.EndpointCall.Outcome;
import io.github.mcpgraft.internal.call.ForwardingProcedure;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.endpoint.EndpointClient;
import io.github.mcpgraft.internal.host.endpoint.Visitor;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.render.AnswerPlan;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.internal.spec.EndpointSpec;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;

/** One of the application's HTTP endpoints as a tool. */
final class EndpointTool implements Procedure {
  private static final int MOST_LOOKUPS = 50;

  final Endpoint endpoint;
  final AnswerPlan answer;

  private final EntrySpec spec;
  private final EndpointClient client;
  private final RequestInputs inputs;
  private final Failures failures;
  private final Target own;

  /** Each is null unless the tool has one. */
  private final Target state;

  private final Target lookup;

  /** What is wrong goes to the draft's problems, or is thrown as a {@link Misuse}. */
  EndpointTool(Draft draft, Values values, EndpointClient client) {
    this.client = client;
    spec = draft.spec;
    EndpointSpec said = spec.endpoint();
    failures = new Failures(values.failures, spec.exceptions);
    check(draft);
    endpoint = new Endpoint(said.text, spec.inputs.saysAnything(), client, values);
    draft.endpointRoles.addAll(endpoint.jaxRsRoles());
    if (endpoint.handler != null) {
      AnnotationReader.describe(spec, endpoint.handler);
    }
    inputs = new RequestInputs(values.binding, said, endpoint.route, spec.inputs, draft::problem);
    draft.definition.put("inputModel", inputs.model);
    answer = endpoint.answer(draft.result);
    answer.check(values.outputCheck, draft::problem);
    if (spec.structured) {
      draft.definition.put("outputModel", Json.object("properties", Collections.emptyList()));
    }
    own = new Target(endpoint, answer, spec.expectedRows != null);
    state = said.loadFirst == null ? null : reading(said.loadFirst, true, values);
    lookup =
        said.confirmationLookup == null ? null : reading(said.confirmationLookup, false, values);
    if (spec.rowPerItemOf != null && !inputs.names().contains(spec.rowPerItemOf)) {
      draft.problem(
          "expectRowPer names \"%s\", but the tool has no such input. %s",
          spec.rowPerItemOf, Names.suggest(spec.rowPerItemOf, inputs.names()));
    }
  }

  private void check(Draft draft) {
    if (spec.effect == null) {
      draft.problem("it does not say what it changes. Add readOnly(), writes() or destructive().");
    }
    if (spec.endpoint().confirmationLookup != null && spec.effect != Effect.DESTRUCTIVE) {
      draft.problem(
          "only a destructive tool is confirmed. Add destructive(), or drop confirmationLookup.");
    }
    Json.object(
            "checkResult", !spec.resultChecks.isEmpty(),
            "returnsArgument", spec.returnedArgument != null,
            "parameterTypes", spec.parameterTypes != null,
            "parameterNames", spec.inputs.parameterNames != null,
            "interruptible", spec.interruptible,
            "mayBeEmpty", !spec.inputs.mayBeEmpty.isEmpty(),
            "loadFirst with a function", spec.inputs.stored != null)
        .forEach(
            (setting, isGiven) -> {
              if ((Boolean) isGiven) {
                draft.problem(
                    setting
                        + " needs a method's own objects, and an endpoint has none. Remove it.");
              }
            });
  }

  private Target reading(String text, boolean isUnshaped, Values values) {
    Endpoint other = new Endpoint(text, true, client, values);
    ResultRules rules = new ResultRules();
    rules.readOnly = true;
    rules.structured = !isUnshaped;
    return new Target(other, other.answer(rules), isUnshaped);
  }

  @Override
  public Object invoke(Call call) throws Exception {
    if (EndpointClient.lacksRoles(HostCall.of(call), endpoint.jaxRsRoles())) {
      throw denial();
    } else if (state != null) {
      // Otherwise the reading's failure would hide that the write is not allowed.
      checkAllowed(call);
    }
    RequestValues arguments = admitted(call);
    Visitor visitor = client.visitor(call, endpoint.roles);
    return client.run(
        call,
        () -> {
          Map<String, Object> request = arguments.request(stored(call, visitor, arguments));
          if (endpoint.route != null && request.containsKey("json")) {
            endpoint.route.consumes.stream()
                .filter(media -> media.contains("json") && !media.contains("*"))
                .findFirst()
                .ifPresent(media -> request.put("contentType", media));
          }
          Outcome outcome = own.send(call, visitor, arguments, request);
          return spec.expectedRows == null ? outcome : counted(outcome, arguments);
        });
  }

  private void checkAllowed(Call call) {
    if (endpoint.refuses(HostCall.of(call))) {
      throw denial();
    }
  }

  private Denial denial() {
    return new Denial(
        "Access is denied: the application does not let this user call " + endpoint.line + ".");
  }

  private RequestValues admitted(Call call) throws Exception {
    RequestValues arguments = inputs.read(call);
    Precondition.Arguments shown =
        new Precondition.Arguments() {
          @Override
          @SuppressWarnings("unchecked")
          public <T> T get(String name, Class<T> type) {
            return (T) Kind.boxed(type).cast(arguments.get(name, type));
          }

          @Override
          public McpContext context() {
            return call.context();
          }
        };
    for (Map.Entry<Precondition, String> precondition : spec.preconditions.entrySet()) {
      if (!precondition.getKey().holds(shown)) {
        throw new ToolException(precondition.getValue());
      }
    }
    return arguments;
  }

  /**
   * The record as it is, with what lies beside it in its envelope, such as the ids of its roles.
   */
  private Map<String, Object> stored(Call call, Visitor visitor, RequestValues arguments) {
    if (state == null) {
      return null;
    }
    List<Object> found;
    try {
      found = unshaped(state.read(call, visitor, arguments));
    } catch (ToolException failure) {
      throw new ToolException(
          "Nothing was changed, since the record could not be read: " + failure.getMessage());
    }
    if (!(found.get(0) instanceof Map) || ((Map<?, ?>) found.get(0)).isEmpty()) {
      throw new ToolException(
          "Not found: " + state.endpoint.line + " gave no record, so nothing was changed.");
    }
    Map<String, Object> whole = Json.asObject(found.get(0));
    Json.asObject(found.get(1)).forEach(whole::putIfAbsent);
    return whole;
  }

  /** An answer's data, and the members beside that. */
  private static List<Object> unshaped(Outcome outcome) {
    Object both = Json.read(outcome.bytes);
    return both == null ? Arrays.asList(null, Json.object()) : Json.asList(both);
  }

  private Outcome counted(Outcome outcome, RequestValues arguments) {
    long expected = spec.expectedRows;
    if (spec.rowPerItemOf != null) {
      Object items = arguments.get(spec.rowPerItemOf, List.class);
      expected =
          items instanceof List ? new HashSet<>((List<?>) items).size() : items == null ? 0 : 1;
    }
    String words = RowCount.check(unshaped(outcome).get(0), expected);
    return spec.structured
        ? new Outcome(Call.ReplyKind.STRUCTURED, Json.write(Json.object("result", words)))
        : new Outcome(Call.ReplyKind.TEXT, words.getBytes(UTF_8));
  }

  @Override
  public void render(Call call, Object result) {
    call.reply(((Outcome) result).kind).append(((Outcome) result).bytes);
  }

  @Override
  public void fail(Call call, Throwable failure) {
    call.replyText(Call.ReplyKind.FAILED, failures.describe(spec.name, failure));
  }

  /** What runs before the user is asked: the application's rules, and the look-up. */
  Procedure precheck() {
    return new ForwardingProcedure(this) {
      @Override
      public Object invoke(Call call) throws Throwable {
        checkAllowed(call);
        if (lookup == null) {
          return new Outcome(Call.ReplyKind.JSON, Json.write(true));
        }
        RequestValues arguments = admitted(call);
        Visitor visitor = client.visitor(call, lookup.endpoint.roles);
        Object found = client.run(call, () -> lookUp(call, visitor, arguments));
        // The thread stays, since the call itself may follow on it.
        return found instanceof Future ? ((Future<?>) found).get() : found;
      }
    };
  }

  /** One object, or a list with one for each item of a list of ids. */
  private Outcome lookUp(Call call, Visitor visitor, RequestValues arguments) {
    List<RequestValues> items = arguments.forEachItem(lookup.endpoint.line);
    if (items != null && items.size() > MOST_LOOKUPS) {
      throw new ToolException("At most " + MOST_LOOKUPS + " items can be confirmed at a time.");
    }
    List<Object> all = new ArrayList<>();
    for (RequestValues one : items == null ? Collections.singletonList(arguments) : items) {
      Outcome outcome = lookup.read(call, visitor, one);
      Map<String, Object> record =
          outcome.kind == Call.ReplyKind.STRUCTURED
              ? Json.asObject(Json.read(outcome.bytes))
              : Json.object();
      if (record.isEmpty() || record.containsKey("_note")) {
        throw new ToolException(
            "Not found: " + one.path(lookup.endpoint.line) + " gave no record.");
      }
      all.add(record);
    }
    return new Outcome(Call.ReplyKind.STRUCTURED, Json.write(all.size() == 1 ? all.get(0) : all));
  }

  /** An endpoint with the plan for its answer, which is made at the first call. */
  private final class Target {
    final Endpoint endpoint;
    final AnswerPlan answer;

    private final boolean isUnshaped;
    private volatile byte[] plan;

    Target(Endpoint endpoint, AnswerPlan answer, boolean isUnshaped) {
      this.endpoint = endpoint;
      this.answer = answer;
      this.isUnshaped = isUnshaped;
    }

    Outcome read(Call call, Visitor visitor, RequestValues arguments) {
      return send(call, visitor, arguments, arguments.request(endpoint.line));
    }

    Outcome send(Call call, Visitor visitor, RequestValues arguments, Map<String, Object> request) {
      endpoint.checkPath(arguments);
      return client.send(call, visitor, plan != null ? plan : plan(arguments), request);
    }

    private synchronized byte[] plan(RequestValues arguments) {
      if (plan == null) {
        Map<String, Object> described = answer.describe(isUnshaped || arguments.page != null);
        described.put("unshaped", isUnshaped);
        described.put("name", spec.name);
        plan = Json.write(described);
      }
      return plan;
    }
  }
}
