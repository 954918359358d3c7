package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Download;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.render.Results;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** What a method's tool and a lambda's have in common: their results and failures. */
abstract class ToolProcedure implements Procedure {
  final EntrySpec spec;
  final Values values;
  private final Failures failures;

  /** Set by each kind of tool as it is made. */
  Results results;

  private boolean mayReturnFile;

  ToolProcedure(EntrySpec spec, Values values) {
    this.spec = spec;
    this.values = values;
    failures = new Failures(values.failures, spec.exceptions);
  }

  /** How the tool's results are written. An allow-list or a schema could not hold for a file. */
  final Results resultsOf(JavaType returned, Draft draft) {
    ResultRules rules = draft.result;
    Results plain = values.results(returned, rules);
    if (rules.structured || rules.selection.isClosed()) {
      return plain;
    }
    Class<?> row = plain.declared.row.raw;
    if (row != plain.declared.payload.raw
        && row != Object.class
        && row != byte[].class
        && values.files.mayBeFile(row)) {
      throw new Misuse(
          "it returns several files, and a result can hold one. Return an archive of them.");
    }
    mayReturnFile = values.files.mayBeFile(plain.declared.payload.raw);
    draft.givesFiles = mayReturnFile || CallChain.isInWebLayer(draft);
    if (!draft.givesFiles) {
      return plain;
    }
    List<String> revealed = values.plans.revealedNames();
    revealed.addAll(rules.selection.revealedNames());
    Map<Class<?>, BiConsumer<Call, Object>> writers =
        values.files.writers(spec.name, rules.revealsText ? null : revealed);
    writers.keySet().removeIf(type -> !mayReturnFile && type != Download.class);
    return values.results(returned, rules, writers);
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
    if (mayReturnFile) {
      values.files.noteHeaders(call, result);
    }
    results.reply(call, result, null, null);
  }

  @Override
  public final void fail(Call call, Throwable failure) {
    String words = failures.describe(spec.name, failure);
    String rollback = HostCall.rollbackNote(call);
    call.replyText(
        Call.ReplyKind.FAILED,
        rollback.isEmpty() ? words : words.replace(RowCount.ADVICE, "") + rollback);
  }
}
