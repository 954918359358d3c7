package io.github.mcpgraft;

import java.util.Map;

/** The body of a tool whose schema is written by hand. */
@FunctionalInterface
public interface ToolHandler {
  /**
   * Runs the tool. Its result is treated as a method's would be.
   *
   * @param arguments maps, lists and scalars that fit the schema; a fraction is a {@code
   *     BigDecimal}
   */
  Object call(Map<String, Object> arguments, McpContext context) throws Exception;
}
