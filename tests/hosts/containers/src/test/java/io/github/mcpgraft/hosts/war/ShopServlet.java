package io.github.mcpgraft.hosts.war;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.McpServlet;

/** An entry class as a servlet. */
public class ShopServlet extends McpServlet {
  @Override
  protected void configure(McpServer.Builder mcp) {
    mcp.tools(new ShopTools());
  }
}
