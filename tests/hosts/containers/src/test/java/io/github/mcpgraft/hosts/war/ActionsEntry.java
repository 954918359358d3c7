package io.github.mcpgraft.hosts.war;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.McpServlet;
import java.security.Principal;

/** Serves {@link Actions}, as users of its own unless a property says {@code applicationLogin}. */
public class ActionsEntry extends McpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void configure(McpServer.Builder mcp) {
    if (getServletContext().getInitParameter("mcp.application-login") == null) {
      mcp.runAs(Staff::new)
          .apiKey("alice", "sample-key-of-alice")
          .apiKey("bob", "sample-key-of-bobby");
    }
    mcp.applicationDecidesWrites();
    mcp.endpoint(
        "save_order",
        "POST /order.do?method=save",
        t -> t.writes().inputs("order.note").input("count", count -> count.type(int.class)));
    mcp.endpoint("report", "GET /admin/report.do", t -> t.readOnly().inputs());
  }

  private static final class Staff implements HostUser, Principal {
    private final String name;

    Staff(String name) {
      this.name = name;
    }

    @Override
    public String getName() {
      return name;
    }

    @Override
    public Principal principal() {
      return this;
    }

    @Override
    public boolean hasAuthority(String role) {
      return role.equals("staff") || name.equals("alice");
    }

    @Override
    public AutoCloseable enter() {
      return () -> {};
    }
  }
}
