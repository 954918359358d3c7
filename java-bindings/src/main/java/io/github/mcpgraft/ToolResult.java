package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.invoke.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A tool's whole result, put together by hand. Its maps are rendered as any result is. */
public final class ToolResult {
  final List<Content> blocks;
  private final Map<String, Object> meta = new LinkedHashMap<>();
  private final Map<String, Object> structured = new LinkedHashMap<>();

  private ToolResult(List<Content> blocks) {
    this.blocks = new ArrayList<>(blocks);
  }

  /** A result of these blocks. */
  public static ToolResult of(Content... blocks) {
    return of(Arrays.asList(blocks));
  }

  /** A result of these blocks. */
  public static ToolResult of(List<Content> blocks) {
    return new ToolResult(blocks);
  }

  /** Adds structured content that has no schema. */
  public ToolResult structured(Map<String, ?> content) {
    structured.putAll(content);
    return this;
  }

  /** Adds to {@code _meta}, which is for the client program and not for the model. */
  public ToolResult meta(String key, Object value) {
    meta.put(key, value);
    return this;
  }

  void reply(Call call, Values values) {
    List<Object> content = new ArrayList<>();
    blocks.forEach(block -> content.add(block.toJson()));
    if (content.isEmpty()) {
      // Some clients reject a result with no block.
      content.add(Content.text("The call succeeded. It returns no content.").toJson());
    }
    Object structuredJson = rendered(call, values, structured);
    Object metaJson = rendered(call, values, meta);
    call.replyJson(
        Call.ReplyKind.JSON,
        Json.object("content", content, "structuredContent", structuredJson, "meta", metaJson));
  }

  /**
   * The map as a tool's result would show it, by way of the reply's buffer; null if it is empty.
   */
  private static Object rendered(Call call, Values values, Map<String, ?> map) {
    if (map.isEmpty()) {
      return null;
    }
    return values.rendered(call, map);
  }
}
