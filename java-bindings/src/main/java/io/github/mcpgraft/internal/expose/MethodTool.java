package io.github.mcpgraft.internal.expose;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Precondition;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.bind.Paging;
import io.github.mcpgraft.internal.bind.Signature;
import io.github.mcpgraft.internal.host.Controllers;
import io.github.mcpgraft.internal.host.MethodGuards;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.render.DeclaredResult;
import io.github.mcpgraft.internal.render.Futures;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

/** A host's method as a tool. */
public final class MethodTool extends ToolProcedure {
  /** The method's guard annotations. */
  public final MethodGuards guards;

  private final Signature signature;
  private final boolean mayBeFuture;

  /** Whether the result is made with the arguments at hand. */
  private final boolean remembers;

  /** What is wrong goes to the rules' problems, or is thrown as a {@link Misuse}. */
  public MethodTool(String name, HostMethod method, ToolRules rules) {
    super(name, rules);

    signature = new Signature(rules.values.binding, method, rules.inputs, rules.problems::add);
    guards = signature.guards;
    boolean view = Controllers.rendersView(method.owner, method.method);
    rules.result.view = rules.values.types.viewOf(method.annotations());
    results = resultsOf(view ? JavaType.of(Map.class) : method.returnType);
    checkAgainst(results.declared);
    if (rules.returnedArgument != null) {
      results = resultsOf(parameter(rules.returnedArgument));
    } else if (rules.rowCount != null) {
      results = resultsOf(JavaType.of(String.class));
    }
    checkOutputs();
    mayBeFuture =
        kindOf(method.returnType) == Kind.ANY || Futures.awaited(method.returnType) != null;
    remembers =
        rules.rowCount != null
            || rules.returnedArgument != null
            || signature.isPaged()
            || signature.isUpdate();
  }

  private JavaType parameter(String name) {
    JavaType type = signature.parameterType(name);
    if (type == null) {
      throw new Misuse(
          "returnsArgument names \""
              + name
              + "\", but the method has no such parameter. "
              + Names.suggest(name, names()));
    }
    return type;
  }

  private List<String> names() {
    List<String> names = signature.names();
    names.removeIf(Objects::isNull);
    return names;
  }

  private void checkAgainst(DeclaredResult declared) {
    Kind kind = kindOf(declared.payload);
    String returned = declared.isVoid ? "nothing" : declared.payload.toString();
    if (rules.rowCount != null && !kind.isNumber() && kind != Kind.BOOLEAN && kind != Kind.ANY) {
      rules.problems.add(
          "it returns " + returned + ", which is no row count. Remove expectRows(...) or its kin.");
    }
    String list = rules.rowCount == null ? null : rules.rowCount.perItemOf;
    if (list != null && !names().contains(list)) {
      rules.problems.add(
          "expectRowPer names \""
              + list
              + "\", but the tool has no such input. "
              + Names.suggest(list, names()));
    } else if (list != null
        && signature.parameterType(list) != null
        && kindOf(signature.parameterType(list)) != Kind.LIST) {
      rules.problems.add(
          "expectRowPer names \"" + list + "\", which is not a list. Use expectRows(1).");
    }
    if (rules.inputs.paging.mode != Paging.Mode.NONE && kind != Kind.LIST && kind != Kind.ANY) {
      rules.problems.add(
          "it returns " + returned + ", which has no rows to page. Remove paged() or its kin.");
    }
  }

  /** Holds a method that nobody wrote as a tool to the stricter rules for those. */
  public void checkExposedByName() {
    if (rules.inputs.writes
        && signature.takesBean
        && !rules.inputs.restricted
        && !rules.allInputs) {
      rules.problems.add(
          "it writes and takes a bean, so a caller could set any of its properties. Name those that callers may set with inputs(...), or call allInputs().");
    }
  }

  /** A repository's entities hold every column, so the team has to choose among them. */
  public void checkRepository() {
    demandAllowList("a repository or mapper gives every column of ");
  }

  /** A query that gives arrays has chosen its columns, and they have no names to allow. */
  private boolean isTuple(JavaType type) {
    return type.raw == Object[].class
        || (kindOf(type) == Kind.LIST && type.items().raw == Object[].class);
  }

  private void demandAllowList(String reason) {
    JavaType row = results.declared.row;
    boolean hasProperties =
        kindOf(row) == Kind.BEAN
            || kindOf(row) == Kind.MAP
            || (kindOf(row) == Kind.ANY && !isTuple(results.declared.payload));
    if (hasProperties
        && !rules.result.selection.isClosed()
        && rules.values.plans.view(row.raw) == null) {
      rules.problems.add(
          reason
              + row
              + ". Choose those to show with outputs(...) or view("
              + row.raw.getSimpleName()
              + ".class, ...).");
    }
  }

  @Override
  public void define(Map<String, Object> definition) {
    super.define(definition);
    definition.put("inputModel", signature.model);
  }

  /** Asks the guards of the method's proxy about a call, and throws their refusal. */
  public void rehearse(Call call) throws Exception {
    if (signature.guardsReadArguments()) {
      admitted(call).rehearse();
    } else {
      signature.rehearseWithoutArguments();
    }
  }

  @Override
  public Object invoke(Call call) throws Exception {
    Signature.Bound bound = admitted(call);
    Object returned = bound.invoke();
    Object result = mayBeFuture ? Futures.adapt(call, returned) : returned;
    if (signature.isUpdate() && !(result instanceof Future || result instanceof CompletionStage)) {
      call.attached(Arguments.class).unsaved = bound.isUnsaved();
    }
    return result;
  }

  /** The call's arguments, once its preconditions hold. */
  private Signature.Bound admitted(Call call) throws Exception {
    Signature.Bound bound = signature.bind(call);
    if (remembers || !rules.preconditions.isEmpty()) {
      Arguments arguments =
          new Arguments(call, bound, rules.rowCount == null ? -1 : rules.rowCount.expected(bound));
      call.attach(Arguments.class, arguments);
      for (Map.Entry<Precondition, String> precondition : rules.preconditions.entrySet()) {
        if (!precondition.getKey().holds(arguments)) {
          throw new ToolException(precondition.getValue());
        }
      }
    }
    return bound;
  }

  @Override
  public void render(Call call, Object result) {
    Arguments arguments = remembers ? call.attached(Arguments.class) : null;
    if (arguments == null) {
      super.render(call, result);
    } else {
      boolean replaced =
          arguments.unsaved || rules.rowCount != null || rules.returnedArgument != null;
      results.reply(
          call,
          result,
          arguments.bound.page,
          replaced ? payload -> outcome(payload, arguments) : null);
    }
  }

  private Object outcome(Object payload, Arguments arguments) {
    if (arguments.unsaved) {
      // Only now, since a failure that an envelope reports says more.
      throw new ToolException(
          "The record is unchanged: the method returned without saving it. Either it declined, or it"
              + " relies on dirty checking and must save the copy that loadFirst gives it."
              + (payload instanceof String ? " It returned: " + payload : ""));
    }
    String counted =
        rules.rowCount == null ? null : RowCount.check(payload, arguments.expectedRows);
    return rules.returnedArgument == null ? counted : arguments.bound.get(rules.returnedArgument);
  }

  /** One call's arguments, kept until its result has been rendered. */
  private static final class Arguments implements Precondition.Arguments {
    final Signature.Bound bound;
    final long expectedRows;
    boolean unsaved;
    private final Call call;

    Arguments(Call call, Signature.Bound bound, long expectedRows) {
      this.call = call;
      this.bound = bound;
      this.expectedRows = expectedRows;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T get(String name, Class<T> type) {
      return (T) Kind.boxed(type).cast(bound.get(name));
    }

    @Override
    public McpContext context() {
      return call.context();
    }
  }
}
