package io.github.mcpgraft.internal.expose;

import io.github.mcpgraft.ToolHandler;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.render.Futures;
import java.util.Map;

/** A tool whose schema is written by hand. */
public final class LambdaTool extends ToolProcedure {
  private final Object schema;
  private final ToolHandler handler;

  /** It throws a {@link Misuse} if the schema is not JSON, or the rules speak of a method. */
  public LambdaTool(String name, String schemaText, ToolHandler handler, ToolRules rules) {
    super(name, rules);
    this.handler = handler;
    try {
      schema = Json.read(schemaText);
    } catch (IllegalArgumentException notJson) {
      throw new Misuse("its schema cannot be read. " + notJson.getMessage().replace('\n', ' '));
    }
    if (rules.inputs.saysAnything()
        || rules.rowCount != null
        || rules.returnedArgument != null
        || !rules.preconditions.isEmpty()) {
      throw new Misuse(
          "inputs, paging, row counts and preconditions shape a method. Put them in the schema or the handler.");
    }
    results = resultsOf(JavaType.of(Object.class));
    checkOutputs();
  }

  @Override
  public void define(Map<String, Object> definition) {
    super.define(definition);
    definition.put("inputSchema", schema);
  }

  @Override
  public Object invoke(Call call) throws Exception {
    return Futures.adapt(call, handler.call(Json.asObject(call.inputJson()), call.context()));
  }
}
