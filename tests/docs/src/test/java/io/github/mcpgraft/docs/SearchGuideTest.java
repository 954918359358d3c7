package io.github.mcpgraft.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs the code and the question of docs/guide/search.md. */
class SearchGuideTest {
  @Test
  void aToolIsFoundAndThenQueried() {
    InProcessClient client = new InProcessClient();
    McpServer.Builder builder = McpServer.sync(client).allowAnonymous();
    builder.tool(
        "get_order", "{\"type\": \"object\"}", (arguments, context) -> "A1", t -> t.readOnly());
    builder.tool(
        "list_logins",
        "{\"type\": \"object\"}",
        (arguments, context) ->
            Stream.of("al", "ry", "ry")
                .map(name -> Json.object("userName", name, "status", "failed")),
        t -> t.readOnly());

    builder.toolSearch().queryTool().configure("get_order", t -> t.pinned());

    try (RunningServer running = new RunningServer(builder)) {
      assertThat(client.listTools())
          .extracting(tool -> tool.get("name"))
          .contains("get_order")
          .doesNotContain("list_logins");
      assertThat(client.call("search_tools", "{\"query\": \"failed logins\"}").text())
          .contains("list_logins");
      String question =
          "{'tool': 'list_logins', 'where': [{'field': 'status', 'op': 'eq', 'value': 'failed'}],"
              + " 'groupBy': ['userName'], 'aggregate': [{'function': 'count'}], 'sortBy': ['count desc'], 'limit': 1}";
      assertThat(client.call("query", question.replace('\'', '"')).text())
          .contains(
              "\"rows\":[{\"userName\":\"ry\",\"count\":2}],\"more\":\"For the rest, ask again with offset 1.\"");
    }
  }
}
