package io.github.mcpgraft.hosts.war;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.McpFilter;

/** An entry class as a filter. */
public class ShopFilter extends McpFilter {
  @Override
  protected void configure(McpServer.Builder mcp) {
    mcp.tools(new ShopTools());
  }
}
