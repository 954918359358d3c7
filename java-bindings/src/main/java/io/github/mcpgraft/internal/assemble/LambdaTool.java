package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.ToolHandler;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.render.Futures;

/** A tool whose schema is written by hand. */
final class LambdaTool extends ToolProcedure {

  private final ToolHandler handler;

  /** It throws a {@link Misuse} if the schema is not JSON, or the rules speak of a method. */
  LambdaTool(Draft draft, Values values) {
    super(draft.spec, values);
    handler = (ToolHandler) spec.target;
    try {
      draft.definition.put("inputSchema", Json.read(spec.schema));
    } catch (IllegalArgumentException notJson) {
      throw new Misuse("its schema cannot be read. " + notJson.getMessage().replace('\n', ' '));
    }
    if (spec.inputs.saysAnything()
        || spec.expectedRows != null
        || spec.returnedArgument != null
        || !spec.preconditions.isEmpty()) {
      throw new Misuse(
          "inputs, paging, row counts and preconditions shape a method. Put them in the schema or the handler.");
    }
    results = resultsOf(JavaType.of(Object.class), draft);
    checkOutputs(draft);
  }

  @Override
  public Object invoke(Call call) throws Exception {
    return Futures.adapt(call, handler.call(Json.asObject(call.inputJson()), call.context()));
  }
}
