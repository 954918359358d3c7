package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A tool's whole result, put together by hand. It is sent as it is. */
public final class ToolResult {
  final List<Content> blocks;
  private final Map<String, Object> meta = new LinkedHashMap<>();
  private Map<String, ?> structured;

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

  /** Adds structured content, of maps, lists and scalars, with no schema. */
  public ToolResult structured(Map<String, ?> content) {
    structured = content;
    return this;
  }

  /** Adds to {@code _meta}, which is for the client program and not for the model. */
  public ToolResult meta(String key, Object value) {
    meta.put(key, value);
    return this;
  }

  void reply(Call call) {
    List<Object> content = new ArrayList<>();
    blocks.forEach(block -> content.add(block.json));
    if (content.isEmpty()) {
      // Some clients reject a result with no block.
      content.add(Content.text("The call succeeded. It returns no content.").json);
    }
    call.replyJson(
        Call.ReplyKind.JSON,
        Json.object(
            "content",
            content,
            "structuredContent",
            structured,
            "meta",
            meta.isEmpty() ? null : meta));
  }
}
