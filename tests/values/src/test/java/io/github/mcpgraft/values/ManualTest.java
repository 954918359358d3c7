package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import lombok.Data;
import lombok.Value;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DuplicateKeyException;

/** Runs the code that the manual shows for tools, updates and results. */
class ManualTest extends Served {
  @McpTool(prefix = "order")
  public class OrderTools {
    @Tool(description = "List a customer's recent orders", readOnly = true)
    public List<String> recent(
        @ToolParam(description = "Customer id") String customerId,
        @ToolParam(description = "Days to look back", defaultValue = "7") int days) {
      return orders.recent(customerId, days);
    }
  }

  static class Orders {
    public List<String> recent(String customerId, int days) {
      return Collections.singletonList(customerId + "/" + days);
    }
  }

  @Value
  static class Money {
    BigDecimal amount;
  }

  @Data
  static class User {
    private Long id = 1L;
    private String name = "ann";
    private String phone = "13800000000";
    private String status = "0";
    private String tenant = "anonymous";
    private String hint = "first pet";
    private Money credit = new Money(BigDecimal.TEN);
  }

  @Value
  static class Reply<T> {
    int code;
    String msg;
    T data;
  }

  static class Users {
    public User get(long id) {
      return new User();
    }

    public List<User> search(User filter) {
      return Collections.singletonList(filter);
    }

    public Reply<Integer> update(User user) {
      if (user.getName().equals("bob")) {
        throw new DuplicateKeyException("users_name");
      }
      return new Reply<>(200, "ok", 1);
    }
  }

  private final Orders orders = new Orders();
  private final Users users = new Users();

  private void tools(McpServer.Builder builder) {
    builder.tools(new OrderTools());

    builder
        .readOnlyTools(users, "get")
        .tool(
            "find_users",
            users,
            "search",
            t ->
                t.readOnly()
                    .description("Search staff")
                    .inputs("name", "status")
                    .outputs("id", "name")
                    .paged());

    builder.tool(
        "update_user",
        users,
        "update",
        t ->
            t.writes()
                .description("Change a user's name or phone")
                .loadFirst("id", Long.class, users::get)
                .inputs("phone")
                .input("name", i -> i.size(2, 30))
                .precondition(
                    "That user belongs to another tenant.",
                    a -> a.get("user", User.class).getTenant().equals(a.context().caller().name()))
                .expectRows(1));

    builder.tool(
        "greet",
        "{\"type\": \"object\", \"properties\": {\"name\": {\"type\": \"string\"}}}",
        (arguments, context) -> "Hello, " + arguments.get("name"),
        t -> t.readOnly().description("Say hello"));
  }

  private void values(McpServer.Builder builder) {
    builder.converter(Money.class, BigDecimal.class, Money::getAmount, Money::new);

    builder
        .hide(User.class, "hint")
        .mask(User.class, "phone", 3, 4)
        .labels(User.class, "status", "0", "active", "1", "disabled")
        .reveal(Object.class, "nextPageToken");

    builder
        .envelope(Reply.class, e -> e.okWhen("code", 200).message("msg").data("data"))
        .exception(DuplicateKeyException.class, e -> "That name is taken.");
  }

  @Test
  void theManualsExamplesDoWhatItSays() {
    serve(
        b -> {
          tools(b);
          values(b);
        });

    assertThat(call("order_recent", "{'customerId':'C1'}")).isEqualTo("['C1/7']");
    assertThat(call("get", "{'id':1}"))
        .isEqualTo(
            "{'id':'1','name':'ann','phone':'138****0000','status':'active','tenant':'anonymous','credit':10}");
    assertThat(call("find_users", "{'name':'cy'}"))
        .isEqualTo(
            "{'total':1,'page':1,'pageSize':20,'hasMore':false,'items':[{'id':'1','name':'cy'}]}");
    assertThat(call("update_user", "{'id':1,'name':'cy'}"))
        .isEqualTo("The call succeeded: 1 row affected.");
    assertThat(failure("update_user", "{'id':1,'name':'bob'}")).isEqualTo("That name is taken.");
    assertThat(call("greet", "{'name':'Ann'}")).isEqualTo("Hello, Ann");
  }
}
