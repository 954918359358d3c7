package io.github.mcpgraft.hosts.war;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.servlet.McpServlet;
import java.security.Principal;

/** An entry class that uses the application's login, with no security framework. */
public class SignedInServlet extends McpServlet {
  public static class Reports {
    @Tool(description = "For managers", readOnly = true, authority = "manager")
    public String report(McpContext context, Principal user) {
      return context.caller().name() + " " + user.getName();
    }
  }

  @Override
  protected void configure(McpServer.Builder mcp) {
    mcp.applicationLogin().tools(new Reports());
  }
}
