package io.github.mcpgraft.hosts;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.RunningServer;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Search and queries over endpoints, as each caller's own user. */
class EndpointQueriesTest {
  private static final int LOANS = 1500;

  @RestController
  static class Loans {
    final AtomicInteger requests = new AtomicInteger();

    /** Together they are larger than a result may be. */
    @GetMapping({"/loans", "/admin/loans"})
    public List<Map<String, Object>> all(Principal user) {
      requests.incrementAndGet();
      return IntStream.rangeClosed(1, LOANS)
          .mapToObj(
              number ->
                  Json.object(
                      "number",
                      number,
                      "reader",
                      user.getName(),
                      "password",
                      "hunter2",
                      "title",
                      String.format("%70s", "A book")))
          .collect(toList());
    }

    @GetMapping("/loans/page")
    public Map<String, Object> page(
        Principal user, @RequestParam("at") int at, @RequestParam("n") int n) {
      List<Map<String, Object>> rows = all(user).subList((at - 1) * n, Math.min(at * n, LOANS));
      return Json.object("code", 200, "msg", "ok", "total", LOANS, "rows", rows);
    }
  }

  @EnableMcp
  @Import({Library.class, Loans.class})
  static class Entry {
    @Bean
    McpConfigurer mcp(UserDetailsService users) {
      return mcp -> configure(mcp, users);
    }
  }

  private static McpServer.Builder configure(McpServer.Builder mcp, UserDetailsService users) {
    return mcp.runAs(SpringUsers.from(users))
        .toolSearch()
        .queryTool()
        .apiKey("alice", Accounts.keyOf("alice"))
        .apiKey("bob", Accounts.keyOf("bob"))
        .endpoint("whole_loans", "GET /loans", ToolBuilder::readOnly)
        .endpoint("sliced_loans", "GET /loans", t -> t.readOnly().paged())
        .endpoint("paged_loans", "GET /loans/page", t -> t.readOnly().pagedByRequest("at", "n"))
        .endpoint("audit_loans", "GET /admin/loans", ToolBuilder::readOnly);
  }

  @Test
  void theyHoldInTheContainerAndOnTheOwnListener() {
    try (Boot boot = new Boot(Entry.class)) {
      Loans loans = boot.context.getBean(Loans.class);
      check(boot::withKey, loans);

      McpServer.Builder own =
          McpServer.sync(new HttpServerTransport(0)).webApplication(boot.context);
      try (RunningServer running =
          new RunningServer(configure(own, boot.context.getBean(UserDetailsService.class)))) {
        check(name -> running.client(Accounts.keyOf(name)), loans);
      }
    }
  }

  private static void check(Function<String, Http> as, Loans loans) {
    for (String user : new String[] {"alice", "bob"}) {
      for (String tool : new String[] {"whole_loans", "sliced_loans", "paged_loans"}) {
        loans.requests.set(0);
        assertThat(query(as.apply(user), tool, "reader").replace('"', '\''))
            .isEqualTo(
                "{'rowsRead':1500,'rowsMatched':1500,'groups':1,'rows':[{'reader':'"
                    + user
                    + "','sum(number)':1125750}]}");
        assertThat(loans.requests).hasValue(tool.equals("paged_loans") ? 8 : 1);
      }
    }
    Http bob = as.apply("bob");
    assertThat(as.apply("alice").call("search_tools", "{\"query\":\"audit loans\"}").text())
        .startsWith("[{\"name\":\"audit_loans\"");
    assertThat(bob.call("search_tools", "{\"query\":\"audit loans\"}").text())
        .contains("paged_loans")
        .doesNotContain("audit_loans");
    assertThat(query(bob, "audit_loans", "reader")).contains("Access is denied");
    assertThat(query(bob, "whole_loans", "password"))
        .startsWith("No row")
        .doesNotContain("hunter2");
    assertThat(bob.call("call_read_tool", "{\"name\":\"whole_loans\"}").text())
        .contains("For the rest, call query");
  }

  private static String query(Http caller, String tool, String groupBy) {
    return caller
        .call(
            "query",
            Json.text(Json.object("tool", tool, "groupBy", groupBy, "aggregate", "sum(number)")))
        .text();
  }
}
