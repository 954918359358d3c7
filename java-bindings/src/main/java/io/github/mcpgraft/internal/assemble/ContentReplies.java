package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.PromptMessage;
import io.github.mcpgraft.ToolResult;
import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.render.Blocks;
import io.github.mcpgraft.internal.render.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Writes the replies that are made of content blocks: of tools, resources and prompts. */
final class ContentReplies {
  private ContentReplies() {}

  /** What a result of {@link Content} holds; null for any other value. */
  private static ApiAccess.ResultParts partsOf(Object value) {
    Object result =
        value instanceof Content
            ? ToolResult.of((Content) value)
            : value instanceof Content[] ? ToolResult.of((Content[]) value) : value;
    return result instanceof ToolResult ? ApiAccess.get().parts((ToolResult) result) : null;
  }

  static void tool(Call call, Object result, Values values) {
    ApiAccess.ResultParts parts = partsOf(result);
    List<Object> content = new ArrayList<>();
    parts.blocks.forEach(block -> content.add(json(block)));
    if (content.isEmpty()) {
      // Some clients reject a result with no block.
      content.add(json(Content.text("The call succeeded. It returns no content.")));
    }
    Object structured = values.rendered(call, parts.structured);
    Object meta = values.rendered(call, parts.meta);
    call.replyJson(
        Call.ReplyKind.JSON,
        Json.object("content", content, "structuredContent", structured, "meta", meta));
  }

  static void resource(Call call, Object value, Object mimeType, Values values) {
    List<Object> contents = new ArrayList<>();
    ApiAccess.ResultParts parts = partsOf(value);
    if (value instanceof String) {
      Blocks.checkSize(((String) value).length());
      Buffer text = call.reply(Call.ReplyKind.TEXT);
      text.append((String) value);
      if (!Blocks.isAppPage(mimeType)) {
        Secrets.scrub(text, values.plans.revealedNames());
      }
      return;
    } else if (value instanceof byte[]) {
      Blocks.checkSize(((byte[]) value).length);
      contents.add(Json.object("blob", value));
    } else if (parts != null) {
      parts.blocks.forEach(block -> contents.add(asContents(json(block))));
    } else if (value != null) {
      values.reply(call, value);
      return;
    }
    call.replyJson(Call.ReplyKind.JSON, contents);
  }

  /** A block as a resource's contents. The engine fills in a missing URI or type. */
  private static Object asContents(Map<String, Object> block) {
    if (block.containsKey("resource")) {
      return block.get("resource");
    }
    Object text = block.containsKey("uri") ? block.get("uri") : block.get("text");
    return Json.object("mimeType", block.get("mimeType"), "text", text, "blob", block.get("data"));
  }

  static void prompt(Call call, Object value, Values values) {
    List<Object> messages = new ArrayList<>();
    for (Object item : value instanceof List ? (List<?>) value : Collections.singletonList(value)) {
      ApiAccess.ResultParts parts = partsOf(item);
      if (item instanceof PromptMessage) {
        messages.add(json(item));
      } else if (parts != null) {
        parts.blocks.forEach(block -> messages.add(json(PromptMessage.user(block))));
      } else {
        values.reply(call, value);
        return;
      }
    }
    call.replyJson(Call.ReplyKind.JSON, messages);
  }

  private static Map<String, Object> json(Object value) {
    return ApiAccess.get().json(value);
  }
}
