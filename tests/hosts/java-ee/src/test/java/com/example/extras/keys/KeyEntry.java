package com.example.extras.keys;

import com.example.extras.Renamer;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.javaee.JavaEeHooks;
import io.github.mcpgraft.javaee.JavaEeUsers;
import io.github.mcpgraft.servlet.McpFilter;
import javax.servlet.annotation.WebFilter;

/** An entry for keys, whose path no constraint may cover. */
@WebFilter(urlPatterns = "/*", asyncSupported = true)
public class KeyEntry extends McpFilter {
  @Override
  protected void configure(McpServer.Builder mcp) {
    mcp.apiKey("alice", "sample-key-for-the-alice").apiKey("bob", "sample-key-for-the-bob");
    mcp.runAs(JavaEeUsers.fromContainer()).allowWrites("bob");
    mcp.readOnlyTools(bean("desk"), "who", "leavers");
    mcp.endpoint("find_purposes", "GET /api/purposes", ToolBuilder::readOnly);
    mcp.tool(
        "rename",
        bean(Renamer.class),
        "rename",
        t -> t.writes().expectRows(1).aroundCall(JavaEeHooks.transaction()));
  }
}
