package io.github.mcpgraft.safety;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.Caller;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.safety.Shop.Order;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Runs the code that the manual shows for access and limits. */
class DocumentedSettingsTest {
  private static final String ORDER = "{\"orderNo\":\"alice-1\"}";

  private final Shop shop = new Shop();

  private McpServer.Builder permissions(McpServer.Builder builder) {
    builder.configure("getOrder", t -> t.checkResult(Order.class, Orders::belongsTo));
    builder.configure("close", t -> t.scopes("orders:admin").confirmation("确认关闭订单 {orderNo}？"));
    return builder;
  }

  private McpServer.Builder oauth(McpServer.Builder builder) {
    builder.publicUrl("https://shop.example.com/mcp").oauth("https://login.example.com/staff");
    return builder;
  }

  private McpServer.Builder limits(McpServer.Builder builder) {
    builder.rateLimit(100).maxConcurrent(16);
    builder.configure("getOrder", t -> t.maxConcurrent(4).timeout(Duration.ofSeconds(20)));
    return builder;
  }

  private McpServer.Builder tools(McpServer.Builder builder) {
    return builder
        .readOnlyTools(shop, "getOrder")
        .tool("close", shop, "close", t -> t.destructive());
  }

  @Test
  void theyWorkTogether() {
    try (Served served = new Served(builder -> limits(oauth(permissions(tools(builder)))))) {
      assertThat(served.alice.call("getOrder", ORDER).text()).contains("alice-1");
      assertThat(served.bob.call("getOrder", ORDER).text()).contains("may not see");
      assertThat(served.alice.call("close", ORDER).text()).contains("orders:admin");
      assertThat(served.stranger.at("/.well-known/oauth-protected-resource").get().body())
          .contains("login.example.com/staff");
    }
  }

  private static final class Orders {
    static boolean belongsTo(Caller caller, Order order) {
      return order.customer.equals(caller.name());
    }
  }
}
