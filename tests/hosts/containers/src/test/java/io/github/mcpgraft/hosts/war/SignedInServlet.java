package io.github.mcpgraft.hosts.war;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.servlet.McpServlet;
import java.security.Principal;
import java.util.concurrent.CompletionStage;

/** An entry class that uses the application's login, with no security framework. */
public class SignedInServlet extends McpServlet {
  public static class Reports {
    @Tool(description = "For managers", readOnly = true, authority = "manager")
    public CompletionStage<String> report(McpContext context, Principal user) {
      String names = context.caller().name() + " " + user.getName();
      return new ShopTools().later().thenApply(later -> names);
    }
  }

  @Override
  protected void configure(McpServer.Builder mcp) {
    mcp.applicationLogin().tools(new Reports());
  }
}
