package io.github.mcpgraft;

import io.github.mcpgraft.internal.assemble.ApiAccess;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A tool's whole result, put together by hand. Its maps are rendered as any result is. */
public final class ToolResult {
  final ApiAccess.ResultParts parts = new ApiAccess.ResultParts();

  private ToolResult(List<Content> blocks) {
    parts.blocks.addAll(blocks);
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
    parts.structured.putAll(content);
    return this;
  }

  /** Adds to {@code _meta}, which is for the client program and not for the model. */
  public ToolResult meta(String key, Object value) {
    parts.meta.put(key, value);
    return this;
  }
}
