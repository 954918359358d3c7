package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Precondition;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.bind.Signature;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.Controllers;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.render.DeclaredResult;
import io.github.mcpgraft.internal.render.Futures;
import io.github.mcpgraft.internal.spec.PagingRules;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

/** A host's method as a tool. */
final class MethodTool extends ToolProcedure {
  /** Whether the method's result is a row count to check. */
  private final boolean counts;

  private final Signature signature;
  private final boolean mayBeFuture;

  /** Whether the result is made with the arguments at hand. */
  private final boolean remembers;

  /** What is wrong goes to the draft's problems, or is thrown as a {@link Misuse}. */
  MethodTool(Draft draft, Values values, boolean ofRepository) {
    super(draft.spec, values);
    HostMethod method = draft.method;
    if (spec.methodName != null && spec.effect == null) {
      draft.problem("it does not say what it changes. Add readOnly(), writes() or destructive().");
    }
    counts = spec.expectedRows != null;
    signature = new Signature(values.binding, method, draft.guards, spec.inputs, draft::problem);
    draft.definition.put("inputModel", signature.model);
    boolean view = Controllers.rendersView(method.owner, method.method);
    draft.result.view = values.types.viewOf(method.annotations());
    results = resultsOf(view ? JavaType.of(Map.class) : method.returnType, draft);
    checkAgainst(results.declared, draft);
    if (spec.returnedArgument != null) {
      draft.givesFiles = false;
      results = values.results(parameter(spec.returnedArgument), draft.result);
    } else if (counts) {
      draft.givesFiles = false;
      results = values.results(JavaType.of(String.class), draft.result);
    }
    if (!draft.givesFiles
        && Arrays.asList(method.method.getParameterTypes()).contains(OutputStream.class)) {
      draft.problem(
          "it writes a file, which cannot be shaped or counted. Remove outputs(...) or its kin.");
    }
    checkOutputs(draft);
    if (spec.methodName != null) {
      checkExposedByName(draft);
    }
    if (ofRepository) {
      checkRepository(draft);
    }
    mayBeFuture =
        kindOf(method.returnType) == Kind.ANY || Futures.awaited(method.returnType) != null;
    remembers =
        counts || spec.returnedArgument != null || signature.isPaged() || signature.isUpdate();
  }

  private JavaType parameter(String name) {
    JavaType type = signature.parameterType(name);
    if (type == null) {
      throw new Misuse(
          "returnsArgument names \"%s\", but the method has no such parameter. %s",
          name, Names.suggest(name, names()));
    }
    return type;
  }

  private Kind kindOf(JavaType type) {
    return values.types.kind(type.raw);
  }

  private List<String> names() {
    List<String> names = signature.names();
    names.removeIf(Objects::isNull);
    return names;
  }

  private void checkAgainst(DeclaredResult declared, Draft draft) {
    Kind kind = kindOf(declared.payload);
    String returned = declared.isVoid ? "nothing" : declared.payload.toString();
    if (counts && !kind.isNumber() && kind != Kind.BOOLEAN && kind != Kind.ANY) {
      draft.problem(
          "it returns " + returned + ", which is no row count. Remove expectRows(...) or its kin.");
    }
    String list = spec.rowPerItemOf;
    if (list != null && !names().contains(list)) {
      draft.problem(
          "expectRowPer names \"%s\", but the tool has no such input. %s",
          list, Names.suggest(list, names()));
    } else if (list != null
        && signature.parameterType(list) != null
        && kindOf(signature.parameterType(list)) != Kind.LIST) {
      draft.problem("expectRowPer names \"" + list + "\", which is not a list. Use expectRows(1).");
    }
    if (spec.inputs.paging.mode != PagingRules.Mode.NONE && kind != Kind.LIST && kind != Kind.ANY) {
      draft.problem(
          "it returns " + returned + ", which has no rows to page. Remove paged() or its kin.");
    }
  }

  /** Holds a method that nobody wrote as a tool to the stricter rules for those. */
  private void checkExposedByName(Draft draft) {
    if (spec.inputs.writes && signature.takesBean && !spec.inputs.restricted && !spec.allInputs) {
      draft.problem(
          "it writes and takes a bean, so a caller could set any of its properties. Name those that callers may set with inputs(...), or call allInputs().");
    }
  }

  /** A query that gives arrays has chosen its columns, and they have no names to allow. */
  private boolean isTuple(JavaType type) {
    return type.raw == Object[].class
        || (kindOf(type) == Kind.LIST && type.items().raw == Object[].class);
  }

  /** A repository's entities hold every column, so the team has to choose among them. */
  private void checkRepository(Draft draft) {
    JavaType row = results.declared.row;
    boolean hasProperties =
        kindOf(row) == Kind.BEAN
            || kindOf(row) == Kind.MAP
            || (kindOf(row) == Kind.ANY && !isTuple(results.declared.payload));
    if (hasProperties && !draft.result.selection.isClosed() && values.plans.view(row.raw) == null) {
      draft.problem(
          "a repository or mapper gives every column of %s."
              + " Choose those to show with outputs(...) or view(%s.class, ...).",
          row, row.raw.getSimpleName());
    }
  }

  /** Asks the guards of the method's proxy about a call, and throws their refusal. */
  void rehearse(Call call) throws Exception {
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
    if (remembers || !spec.preconditions.isEmpty()) {
      Arguments arguments =
          new Arguments(call, bound, counts ? RowCount.expected(spec, bound) : -1);
      call.attach(Arguments.class, arguments);
      for (Map.Entry<Precondition, String> precondition : spec.preconditions.entrySet()) {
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
      boolean replaced = arguments.unsaved || counts || spec.returnedArgument != null;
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
    String counted = counts ? RowCount.check(payload, arguments.expectedRows) : null;
    return spec.returnedArgument == null ? counted : arguments.bound.get(spec.returnedArgument);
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
