package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.Results;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.util.Collection;
import java.util.Collections;

/** What a method's tool and a lambda's have in common: their results and failures. */
abstract class ToolProcedure implements Procedure {
  final EntrySpec spec;
  final Values values;
  private final Failures failures;

  /** Set by each kind of tool as it is made. */
  Results results;

  ToolProcedure(EntrySpec spec, Values values) {
    this.spec = spec;
    this.values = values;
    failures = new Failures(values.failures, spec.exceptions);
  }

  /** Holds the team's paths against the declared result. */
  final void checkOutputs(Draft draft) {
    JavaType row = results.declared.row;
    if (!results.declared.isVoid && results.writerFor(row.raw) == null) {
      values.outputCheck.result(results, draft.result.selection, draft::problem);
    }
  }

  /** Every path that can come back. */
  final Collection<String> outputs() {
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
        Call.ReplyKind.FAILED, failures.describe(spec.name, failure) + HostCall.rollbackNote(call));
  }
}
