package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.ToolParam;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What a list of tools leaves out. */
class LeanListsTest extends Served {
  private static final String CODES = "0 is active, and 1 is disabled";

  public static class Dept {
    @JsonPropertyDescription("Its name")
    public String deptName;
  }

  public static class User {
    public String userName;

    @JsonPropertyDescription("What to call them")
    public String nick;

    @JsonPropertyDescription(CODES)
    public String status;

    public Long userId;
    public String createBy;
    public Dept dept;
  }

  public static class Users {
    public List<String> find(@ToolParam(name = "name") String name) {
      return Collections.singletonList(name);
    }

    public String save(User user) {
      return user.createBy + " " + user.dept.deptName;
    }
  }

  @Test
  void aToolSaysOnlyWhatItsNamesAndTheProtocolDoNot() {
    serve(new Users(), "find", t -> t.paged().title("Find"));
    assertThat(listed("it").toString().replace('"', '\''))
        .isEqualTo(
            "{'name':'it','title':'Find','inputSchema':{'type':'object','properties':{'name':{'type':'string'},"
                + "'page':{'type':'integer','minimum':1},'pageSize':{'type':'integer','minimum':1,'maximum':200,'default':20}},"
                + "'required':['name']},'annotations':{'readOnlyHint':true}}");
    assertThat(failure("it", "{'name':'a','page':2000000000}")).contains("page must be at most");

    serveSaving(b -> {}, t -> {});
    assertThat(schema("save_0", "userId")).hasToString("{\"type\":\"string\"}");
  }

  private void serveSaving(Consumer<McpServer.Builder> server, Consumer<ToolBuilder> tool) {
    serve(
        b -> {
          for (int i = 0; i < 12; i++) {
            b.tool(
                "save_" + i,
                new Users(),
                "save",
                t ->
                    tool.accept(
                        t.writes()
                            .inputs("userName", "nick", "status", "userId", "createBy", "dept")));
          }
          server.accept(b);
        });
  }

  private int listBytes() {
    return JSON.valueToTree(client.listTools()).toString().length();
  }

  @Test
  void aLongListIsCondensedNoMoreThanItNeeds() {
    serveSaving(b -> {}, t -> {});
    int whole = listBytes();
    assertThat(schema("save_11", "nick").has("description")).isTrue();

    serveSaving(b -> b.condenseListsPast(whole - 10), t -> {});
    assertThat(listBytes()).isLessThan(whole - 10);
    assertThat(schema("save_0", "nick").has("description")).isTrue();
    assertThat(schema("save_11", "nick").has("description")).isFalse();
    assertThat(schema("save_11", "status").get("description").asText()).isEqualTo(CODES);
    assertThat(names("save_11", "")).contains("createBy");

    String remark = String.join(" ", Collections.nCopies(500, "long"));
    serveSaving(
        b ->
            b.condenseListsPast(0)
                .configure("save_5", t -> t.input("status", in -> in.description("1 is open"))),
        t -> t.input("userId", in -> in.description(remark)));
    assertThat(names("save_11", "")).doesNotContain("createBy");
    assertThat(schema("save_0", "dept").get("description").asText())
        .isEqualTo("Has the properties deptName.");
    assertThat(schema("save_6", "status").get("description").asText()).isEqualTo(CODES);
    assertThat(schema("save_7", "status").has("description")).isFalse();
    assertThat(call("save_11", "{'createBy':'al','dept':{'deptName':'Sales'}}"))
        .isEqualTo("al Sales");
  }

  @Test
  void whatIsSaidOnceIsSaidInAToolThatTheCallerSees() {
    serveSaving(
        b -> b.condenseListsPast(0).configure("save_0", t -> t.allowIf(caller -> false)), t -> {});
    assertThat(schema("save_1", "status").get("description").asText()).isEqualTo(CODES);
  }
}
