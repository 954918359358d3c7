package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Completer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.render.Blocks;
import io.github.mcpgraft.internal.render.Futures;
import io.github.mcpgraft.internal.render.Secrets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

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
  ReadProcedure(String name, Values values, Source source, BiConsumer<Call, Object> writer) {
    this.name = name;
    this.values = values;
    this.source = source;
    this.writer = writer;
  }

  static Procedure completing(String name, Values values, Completer completer) {
    return new ReadProcedure(
        name,
        values,
        call -> complete(call, completer),
        (call, found) -> call.replyJson(Call.ReplyKind.JSON, found));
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
