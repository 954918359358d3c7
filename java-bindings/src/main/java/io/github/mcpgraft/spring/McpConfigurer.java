package io.github.mcpgraft.spring;

import io.github.mcpgraft.McpServer;

/** A bean that adds tools and settings to the server of {@link EnableMcp}. */
@FunctionalInterface
public interface McpConfigurer {
  /** Called once all beans exist. It does not call {@code register()}. */
  void configure(McpServer.Builder mcp) throws Exception;
}
