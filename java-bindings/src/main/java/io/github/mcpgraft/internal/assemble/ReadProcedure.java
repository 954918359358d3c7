package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Completer;
import io.github.mcpgraft.ToolHandler;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.Signature;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.render.Blocks;
import io.github.mcpgraft.internal.render.Futures;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.render.Secrets;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.InputRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A resource, a prompt or one of their completers: something that is only read. */
final class ReadProcedure implements Procedure {
  /** Produces what is read. */
  interface Source {
    Object produce(Call call) throws Exception;
  }

  private final String name;
  private final Values values;
  private final Source source;
  private final BiConsumer<Call, Object> writer;

  /** The writer gets what the source produced, outside its wrappers. */
  private ReadProcedure(
      String name, Values values, Source source, BiConsumer<Call, Object> writer) {
    this.name = name;
    this.values = values;
    this.source = source;
    this.writer = writer;
  }

  /** A resource's or prompt's procedure. Its schema goes into the draft's definition. */
  static Procedure of(Draft draft, Values values) {
    EntrySpec spec = draft.spec;
    Object mimeType = draft.definition.get("mimeType");
    Source source =
        call -> ((ToolHandler) spec.target).call(Json.asObject(call.inputJson()), call.context());
    if (draft.method != null) {
      Consumer<String> refuse =
          problem -> {
            throw new Misuse(problem);
          };
      Signature signature =
          new Signature(values.binding, draft.method, draft.guards, new InputRules(), refuse);
      JavaType row = values.results(draft.method.returnType, new ResultRules()).declared.row;
      values.outputCheck.filter(row, refuse);
      draft.definition.put("inputModel", signature.model);
      source = signature::invoke;
    } else if (spec.kind == EntryKind.PROMPT) {
      Map<String, Object> schema = Json.object("type", "object", "additionalProperties", false);
      schema.putAll(
          Json.object(
              "properties", spec.promptArguments, "required", spec.requiredPromptArguments));
      draft.definition.put("inputSchema", schema);
    }
    BiConsumer<Call, Object> writer =
        spec.kind == EntryKind.PROMPT
            ? (call, value) -> ContentReplies.prompt(call, value, values)
            : (call, value) -> ContentReplies.resource(call, value, mimeType, values);
    return new ReadProcedure(spec.name, values, source, writer);
  }

  static Procedure completing(EntrySpec spec, String argument, Values values) {
    Source source = call -> complete(call, spec.completers.get(argument));
    return new ReadProcedure(
        spec.name, values, source, (call, found) -> call.replyJson(Call.ReplyKind.JSON, found));
  }

  private static List<String> complete(Call call, Completer completer) throws Exception {
    Map<String, Object> input = Json.asObject(call.inputJson());
    Collection<String> found =
        completer.complete(
            (String) input.get("value"), Json.asObject(input.get("arguments")), call.context());
    List<String> suggestions = found == null ? new ArrayList<>() : new ArrayList<>(found);
    suggestions.removeIf(Objects::isNull);
    suggestions.replaceAll(Secrets::scrub);
    return suggestions;
  }

  @Override
  public Object invoke(Call call) throws Exception {
    return Futures.adapt(call, source.produce(call));
  }

  @Override
  public void render(Call call, Object result) {
    writer.accept(call, Blocks.gather(values.wrappers.openSingle(call, result), Object.class));
  }

  @Override
  public void fail(Call call, Throwable failure) {
    call.replyText(Call.ReplyKind.FAILED, values.failures.describe(name, failure));
  }
}
