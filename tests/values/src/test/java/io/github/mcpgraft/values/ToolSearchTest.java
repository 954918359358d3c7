package io.github.mcpgraft.values;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Wait;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What {@code toolSearch()} lists, finds and calls. */
class ToolSearchTest extends Served {
  private static final String ALICE = "alice-0123456789abcdef0123456789abcdef";
  private static final String BOB = "bob-0123456789abcdef0123456789abcdef";

  private final List<String> ran = new CopyOnWriteArrayList<>();

  private void add(
      McpServer.Builder builder, String name, String description, Consumer<ToolBuilder> settings) {
    builder.tool(
        name,
        "{\"type\":\"object\",\"properties\":{\"id\":{\"type\":\"number\"}}}",
        (arguments, context) -> ran.add(name) ? name + " " + arguments : null,
        t -> settings.accept(t.description(description)));
  }

  private void office(McpServer.Builder builder) {
    builder.toolSearch().configure("get_order", t -> t.pinned());
    add(builder, "get_order", "One order", ToolBuilder::readOnly);
    add(builder, "selectUserList", "Staff by name", ToolBuilder::readOnly);
    add(builder, "insertUser", "Hires somebody", ToolBuilder::writes);
    add(builder, "deleteUserById", "Dismisses somebody", ToolBuilder::writes);
    add(builder, "find_invoice", "Unpaid or paid", ToolBuilder::readOnly);
    add(builder, "monitor_operlog_page", "Who did what", ToolBuilder::readOnly);
    add(builder, "getHTTPServerStatus", "Uptime", ToolBuilder::readOnly);
    add(builder, "t1", "查询岗位信息列表", ToolBuilder::readOnly);
    add(builder, "t2", "删除岗位", ToolBuilder::writes);
    add(builder, "t3", "出荷の予定を検索します", ToolBuilder::readOnly);
    add(builder, "t4", "プリンターを登録します", ToolBuilder::writes);
    add(builder, "t5", "Schedules deliveries of parcels", t -> {});
  }

  private List<Object> found(String query) {
    List<Map<String, Object>> tools =
        Json.asList(client.call("search_tools", Json.text(Json.object("query", query))).json());
    return tools.stream().map(tool -> tool.get("name")).collect(toList());
  }

  @Test
  void theListHoldsThePinnedToolsAndAnOverviewOfTheOthers() {
    serve(builder -> office(builder.queryTool()));

    assertThat(client.listTools())
        .extracting(tool -> tool.get("name"))
        .containsExactly("get_order", "search_tools", "call_read_tool", "call_write_tool", "query");
    assertThat(listed("search_tools").get("description").asText())
        .contains("There are 11, about: user (3),", "invoice (1)")
        .doesNotContain("select");
    assertThat(listed("call_read_tool").get("annotations")).hasToString("{\"readOnlyHint\":true}");
    assertThat(listed("call_write_tool").get("annotations"))
        .hasToString("{\"destructiveHint\":true}");
  }

  @Test
  void theBestToolComesFirst() {
    serve(this::office);
    String[][] cases = {
      {"find users", "selectUserList"},
      {"Query USERS, please", "selectUserList"},
      {"remove a user", "deleteUserById"},
      {"create user", "insertUser"},
      {"list invoices", "find_invoice"},
      {"invoise", "find_invoice"},
      {"operation log", "monitor_operlog_page"},
      {"http server", "getHTTPServerStatus"},
      {"scheduling a delivery", "t5"},
      {"查找岗位", "t1"},
      {"把这个岗位移除", "t2"},
      {"用户列表", "selectUserList"},
      {"出荷予定の一覧", "t3"},
      {"プリンタを追加", "t4"},
      {"ｉｎｖｏｉｃｅ", "find_invoice"},
      {"get_order", "get_order"},
      {"users", "selectUserList"},
      {"ﾌﾟﾘﾝﾀｰ", "t4"},
    };
    for (String[] row : cases) {
      assertThat(found(row[0])).as(row[0]).startsWith(row[1]).hasSizeLessThanOrEqualTo(5);
    }
    assertThat(call("search_tools", "{'query':'hires','limit':1}"))
        .isEqualTo(
            "[{'name':'insertUser','description':'Hires somebody','inputSchema':{'type':'object','properties':{'id':{'type':'number'}}},'callWith':'call_write_tool'}]");
    assertThat(found("zzzz")).isEmpty();
    assertThat(found("salaries")).isEmpty();
    assertThat(note("search_tools", "{'query':'zzzz'}")).contains("No tool matches", "user (3)");
  }

  @Test
  void callsReachTheirToolWithTheirArgumentsAsTheyWereSent() {
    serve(this::office);

    String expected = "find_invoice {id=12345678901234567890.50}";
    for (String arguments :
        new String[] {
          "{'name':'find_invoice','arguments':{'id':12345678901234567890.50}}",
          "{'name':'find_invoice','arguments':'{\\'id\\':12345678901234567890.50}'}",
          "{'Name':'find_invoice','args':{'id':12345678901234567890.50},'toolCallId':'7'}"
        }) {
      assertThat(call("call_read_tool", arguments)).isEqualTo(expected);
    }
    assertThat(call("call_write_tool", "{'name':'insertUser'}")).isEqualTo("insertUser {}");
    assertThat(call("insertUser", "{}")).isEqualTo("insertUser {}");

    ran.clear();
    assertThat(failure("call_read_tool", "{'name':'insertUser'}")).contains("call_write_tool");
    assertThat(failure("call_read_tool", "{'name':'t5'}")).contains("not read-only");
    assertThat(failure("call_read_tool", "{'name':'find_invoices'}"))
        .contains("Did you mean \"find_invoice\"?");
    assertThat(failure("call_read_tool", "{'name':'find_invoice','id':1}")).contains("id");
    assertThat(ran).isEmpty();
  }

  @Test
  void permissionLimitsAndAuditAreThoseOfTheRealTool() {
    List<String> audit = new CopyOnWriteArrayList<>();
    client = new InProcessClient().header("X-API-Key", BOB);
    McpServer.Builder builder =
        McpServer.sync(client)
            .apiKey("alice", ALICE, "hr")
            .apiKey("bob", BOB)
            .allowWrites("alice")
            .queryTool()
            .auditSink(audit::add);
    office(builder);
    add(builder, "list_salaries", "Pay of users", t -> t.readOnly().scopes("hr"));
    for (int i = 0; i < 30; i++) {
      add(
          builder,
          "bonus_user_" + i,
          "Users",
          t -> t.readOnly().allowIf(caller -> caller.name().equals("alice")));
    }
    builder.configure("find_invoice", t -> t.rateLimit(1, java.time.Duration.ofHours(1)));
    try (RunningServer running = new RunningServer(builder)) {
      assertThat(found("user bonus salaries")).containsExactly("selectUserList");
      assertThat(found("list_salaries")).doesNotContain("list_salaries");
      assertThat(listed("search_tools").toString()).doesNotContain("salaries", "bonus");
      assertThat(failure("call_read_tool", "{'name':'list_salarie'}"))
          .doesNotContain("list_salaries");
      assertThat(failure("call_read_tool", "{'name':'list_salaries'}")).contains("scope hr");
      assertThat(failure("call_write_tool", "{'name':'insertUser'}"))
          .contains("bob may not use insertUser");
      call("call_read_tool", "{'name':'find_invoice','arguments':{'id':5}}");
      assertThat(failure("call_read_tool", "{'name':'find_invoice'}"))
          .contains("rate limit of find_invoice");
      assertThat(ran).containsExactly("find_invoice");
      failure("call_read_tool", "{'name':'deleteUserById'}");
      failure("query", "{'tool':'t3','where':[{'field':'password','op':'eq','value':'sekret98'}]}");

      client.header("X-API-Key", ALICE);
      assertThat(found("salary")).containsExactly("list_salaries");
      running.server.catalogue().removeTool("list_salaries");
      assertThat(found("salary")).isEmpty();
    }
    assertThat(audit)
        .filteredOn(record -> record.contains("\"find_invoice\""))
        .hasSize(2)
        .noneMatch(record -> record.contains("call_read_tool"));
    assertThat(audit).anyMatch(record -> record.contains("\"search_tools\""));
    assertThat(audit)
        .anyMatch(record -> record.contains("deleteUserById") && record.contains("\"denied\""));
    assertThat(audit)
        .anyMatch(record -> record.contains("password"))
        .noneMatch(record -> record.contains("sekret98"));
  }

  @Test
  void startUpSuggestsItPastFortyTools() {
    for (int tools : new int[] {40, 41}) {
      serve(
          builder -> {
            for (int i = 0; i < tools; i++) {
              add(builder, "tool_" + i, "A tool", ToolBuilder::readOnly);
            }
          });
      assertThat(client.listTools()).hasSize(tools);
    }
    Wait.until(
        "the suggestion",
        () -> log.stream().anyMatch(record -> record.getMessage().contains("toolSearch()")));
    assertThat(log)
        .filteredOn(record -> record.getMessage().contains("toolSearch()"))
        .singleElement()
        .matches(record -> record.getMessage().contains("41 tools"));
  }

  @Test
  void theNamesOfTheServersOwnToolsAreTaken() {
    assertThat(problems(builder -> add(builder.queryTool(), "query", "Mine", t -> {})))
        .contains("queryTool() adds a tool named query");
  }
}
