package com.example.expenses.web;

import com.example.expenses.Approvals;
import com.example.expenses.Claims;
import com.example.expenses.Statements;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.javaee.JavaEeHooks;
import io.github.mcpgraft.servlet.McpFilter;
import javax.ejb.EJB;
import javax.servlet.annotation.WebFilter;

/** The one file that adds MCP to this application. */
@WebFilter(urlPatterns = "/*", asyncSupported = true)
public class McpEntry extends McpFilter {
  @EJB private Claims claims;
  @EJB private Approvals approvals;

  @Override
  protected void configure(McpServer.Builder mcp) {
    mcp.applicationLogin().allowWrites("alice", "bob");
    mcp.tool("my_claims", claims, "mine", t -> t.description("Your claims").readOnly());
    mcp.tool(
        "get_claim",
        claims,
        "find",
        t ->
            t.description("One of your claims, with its receipts")
                .readOnly()
                .outputs("id", "purpose", "receipts.item", "receipts.euros")
                .aroundCall(JavaEeHooks.transaction()));
    mcp.tool(
        "submit_claim",
        claims,
        "submit",
        t -> t.description("Claim expenses").writes().allInputs());
    mcp.tool("approve_claim", approvals, "approve", t -> t.description("Approve one").writes());
    mcp.tool(
        "statement",
        bean(Statements.class),
        "current",
        t -> t.description("What you have claimed so far").readOnly());
    mcp.endpoint(
        "find_purposes", "GET /api/purposes", t -> t.description("Search your claims").readOnly());
  }
}
