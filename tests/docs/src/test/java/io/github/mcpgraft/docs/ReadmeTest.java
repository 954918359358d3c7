package io.github.mcpgraft.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Http;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the README's code. */
class ReadmeTest {
  public static class User {
    public long userId = 7;
    public String userName;
    public String status;
    public String phone = "13800000000";
    public String password = "sample-hash";
  }

  public static class UserService {
    public List<User> selectUserList(User filter) {
      return Collections.singletonList(filter);
    }
  }

  public static class Catalog {
    public String getItem(String sku) {
      return "Item " + sku;
    }
  }

  public static class OrderService {
    public String getOrder(String orderNo) {
      return "Order " + orderNo;
    }

    public List<String> listOrders() {
      return Collections.singletonList("A1");
    }
  }

  @Test
  void theEntryClassServesItsMethods() {
    String key = "sample-key-for-the-readme";
    try (McpServer server = McpEntry.start(new OrderService(), 0, key)) {
      Http client = Http.mcp(server.port()).header("X-API-Key", key);
      assertThat(client.call("getOrder", "{\"orderNo\":\"A1\"}").text()).isEqualTo("Order A1");
      assertThat(client.call("listOrders", "{}").text()).isEqualTo("[\"A1\"]");
    }
  }

  @Test
  void existingMethodsAreServedWithOnlyTheNamedProperties() {
    String key = "sample-key-for-the-readme";
    try (McpServer server = register(0, key, new Catalog(), new UserService())) {
      server.start();
      Http client = Http.mcp(server.port()).header("X-API-Key", key);
      assertThat(client.call("getItem", "{\"sku\":\"A1\"}").text()).isEqualTo("Item A1");
      assertThat(client.call("find_users", "{\"userName\":\"sample\"}").text())
          .isEqualTo("[{\"userId\":\"7\",\"userName\":\"sample\"}]");
    }
  }

  private static McpServer register(int port, String key, Catalog catalog, UserService users) {
    McpServer server =
        McpServer.sync(new HttpServerTransport(port))
            .apiKey("assistant", key)
            .readOnlyTools(catalog, "getItem")
            .tool(
                "find_users",
                users,
                "selectUserList",
                t ->
                    t.description("Search staff accounts")
                        .readOnly()
                        .inputs("userName", "status") // all that a caller may set
                        .outputs("userId", "userName")) // all that comes back
            .register();
    return server;
  }
}
