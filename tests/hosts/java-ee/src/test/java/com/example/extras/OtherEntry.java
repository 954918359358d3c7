package com.example.extras;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.javaee.JavaEeHooks;
import io.github.mcpgraft.servlet.McpServlet;
import javax.ejb.EJB;
import javax.inject.Inject;
import javax.servlet.annotation.WebServlet;

/** An entry for what the example does not show. It starts with its first request. */
@WebServlet(urlPatterns = "/mcp/*", asyncSupported = true)
public class OtherEntry extends McpServlet {
  @Inject private Greeter greeter;
  @Inject private Reports reports;
  @Inject private Renamer renamer;
  @EJB private Basket basket;

  @Override
  protected void configure(McpServer.Builder mcp) {
    mcp.applicationLogin().allowWrites("bob");
    mcp.readOnlyTools(greeter, "greet").readOnlyTools(reports, "report");
    mcp.endpoint("find_purposes", "GET /api/purposes", ToolBuilder::readOnly);
    mcp.tool("purpose", renamer, "purpose", ToolBuilder::readOnly);
    mcp.tool(
        "rename",
        renamer,
        "rename",
        t -> t.writes().expectRows(1).aroundCall(JavaEeHooks.transaction()));
    mcp.tool(
        "fill",
        "{\"type\": \"object\"}",
        (arguments, context) -> {
          server().get().catalogue().addTool("add", basket, "add", ToolBuilder::writes);
          return "added";
        },
        ToolBuilder::readOnly);
  }
}
