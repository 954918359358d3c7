package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.invoke.Call;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes one prompt. */
public final class PromptBuilder extends OfferBuilder<PromptBuilder> {
  private final Map<String, Object> arguments = new LinkedHashMap<>();
  private final List<String> required = new ArrayList<>();

  PromptBuilder(Values values) {
    super(values);
  }

  /** Adds a required argument to a prompt that a lambda writes. */
  public PromptBuilder argument(String name, String description) {
    required.add(name);
    return optionalArgument(name, description);
  }

  /** Adds an argument that the user may leave out, to a prompt that a lambda writes. */
  public PromptBuilder optionalArgument(String name, String description) {
    arguments.put(name, Json.object("type", "string", "description", description));
    return this;
  }

  Map<String, Object> argumentSchema() {
    return Json.object(
        "type",
        "object",
        "properties",
        arguments,
        "required",
        required,
        "additionalProperties",
        false);
  }

  @Override
  String kind() {
    return "prompts";
  }

  @Override
  void reply(Call call, Object value) {
    List<?> items = value instanceof List ? (List<?>) value : Collections.singletonList(value);
    List<Object> messages = new ArrayList<>();
    for (Object item : items) {
      List<Content> blocks = blocksOf(item);
      if (item instanceof PromptMessage) {
        messages.add(((PromptMessage) item).json);
      } else if (blocks != null) {
        blocks.forEach(block -> messages.add(PromptMessage.user(block).json));
      } else {
        values.reply(call, value);
        return;
      }
    }
    call.replyJson(Call.ReplyKind.JSON, messages);
  }
}
