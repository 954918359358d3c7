package io.github.mcpgraft.internal.expose;

import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.render.Results;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;

/** What a method's tool and a lambda's have in common: their results and failures. */
public abstract class ToolProcedure implements Procedure {
  final ToolRules rules;

  /** Set by each kind of tool as it is made. */
  Results results;

  private final String name;

  ToolProcedure(String name, ToolRules rules) {
    this.name = name;
    this.rules = rules;
  }

  final Results resultsOf(JavaType returned) {
    Values values = rules.values;
    return new Results(
        values.plans, values.wrappers, values.registration.resultWriters, returned, rules.result);
  }

  /** Holds the team's paths against the declared result. */
  final void checkOutputs() {
    Values values = rules.values;
    JavaType row = results.declared.row;
    if (!results.declared.isVoid && results.writerFor(row.raw) == null) {
      values.outputCheck.result(results, rules.result.selection, rules.problems::add);
    }
  }

  final Kind kindOf(JavaType type) {
    return rules.values.types.kind(type.raw);
  }

  /** Adds the schemas to what the engine is told of the tool. */
  public void define(Map<String, Object> definition) {
    if (results.outputModel() != null) {
      definition.put("outputModel", results.outputModel());
    }
  }

  /** Every path that can come back. */
  public final Collection<String> outputs() {
    Class<?> row = results.declared.row.raw;
    if (results.writerFor(row) != null) {
      return Collections.singleton(row.getSimpleName());
    }
    return results.declared.isVoid ? Collections.emptyList() : results.paths();
  }

  @Override
  public void render(Call call, Object result) {
    results.reply(call, result, null, null);
  }

  @Override
  public final void fail(Call call, Throwable failure) {
    call.replyText(
        Call.ReplyKind.FAILED, rules.failures.describe(name, failure) + HostCall.afterword(call));
  }
}
