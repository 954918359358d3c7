package com.example.helpdesk;

import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringUsers;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.core.userdetails.UserDetailsService;

/** The one class that adds MCP to this service. Its keys are in application.properties. */
@Configuration
@EnableMcp
public class McpEntry {
  @Bean
  McpConfigurer mcp(UserDetailsService users, TicketService tickets) {
    return mcp -> {
      mcp.runAs(SpringUsers.from(users));
      mcp.tool(
          "my_tickets", tickets, "myTickets", t -> t.description("My tickets").readOnly().paged());
      mcp.tool(
          "get_ticket",
          tickets,
          "getTicket",
          t ->
              t.description("A ticket with its notes")
                  .readOnly()
                  .outputs("id", "subject", "assignee.name", "notes.author", "notes.text"));
      mcp.tool(
          "add_note",
          tickets,
          "saveNote",
          t ->
              t.description("Add a note to a ticket")
                  .writes()
                  .inputs("text")
                  .input("ticket", id -> id.required().lookup(Integer.class, tickets::getTicket))
                  .returnsArgument("note")
                  .outputs("id", "author", "text"));
      mcp.tool("reassign", tickets, "reassign", t -> t.description("Hand a ticket over").writes());
      mcp.endpoint("list_agents", "GET /admin/agents", t -> t.description("All agents").readOnly());
      mcp.endpoint(
          "find_tickets",
          "GET /tickets",
          t -> t.description("Search my tickets by subject").readOnly());
    };
  }
}
