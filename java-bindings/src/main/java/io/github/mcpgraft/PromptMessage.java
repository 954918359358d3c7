package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import java.util.Map;

/** One turn of the conversation that a prompt starts. */
public final class PromptMessage {
  final Map<String, Object> json;

  private PromptMessage(String role, Content content) {
    json = Json.object("role", role, "content", content.toJson());
  }

  /** What the user says. */
  public static PromptMessage user(String text) {
    return user(Content.text(text));
  }

  /** What the user shows. */
  public static PromptMessage user(Content content) {
    return new PromptMessage("user", content);
  }

  /** What the model is taken to have said. */
  public static PromptMessage assistant(String text) {
    return assistant(Content.text(text));
  }

  /** What the model is taken to have shown. */
  public static PromptMessage assistant(Content content) {
    return new PromptMessage("assistant", content);
  }
}
