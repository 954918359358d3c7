package io.github.mcpgraft.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.Caller;
import io.github.mcpgraft.Controls;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionTest {
  private static final String ORDER = "{\"orderNo\":\"alice-1\"}";

  private final Shop shop = new Shop();

  /** What only an administrator may read. */
  public static final class BackOffice {
    @McpResource(uri = "shop://ledger", description = "The ledger", scopes = "orders:admin")
    public String ledger() {
      return "balanced";
    }

    @McpPrompt(description = "Asks for a review", scopes = "orders:admin")
    public String review() {
      return "Review the ledger.";
    }
  }

  @Test
  void eachCallerSeesAndCallsOnlyWhatItMay() {
    try (Served served =
        new Served(
            shop,
            server ->
                server
                    .allowWrites("alice")
                    .scopeImplies("orders:admin", "orders:write")
                    .tool("write", shop, "close", t -> t.writes())
                    .tool("scoped", shop, "close", t -> t.writes().scopes("orders:write"))
                    .tool(
                        "checked",
                        shop,
                        "getOrder",
                        t -> t.readOnly().allowIf(caller -> "bob".equals(caller.name())))
                    .tool(
                        "broken",
                        shop,
                        "getOrder",
                        t -> t.readOnly().allowIf(caller -> caller.attribute("none").isEmpty())))) {
      assertThat(Served.names(served.alice, "tools"))
          .contains("write")
          .doesNotContain("scoped", "checked", "broken");
      assertThat(Served.names(served.bob, "tools"))
          .contains("scoped", "checked")
          .doesNotContain("write", "broken");
      assertThat(served.bob.call("write", ORDER).text())
          .contains("may not use write", "allowWrites");
      assertThat(served.alice.call("scoped", ORDER).text())
          .contains("needs the scope orders:write");
      assertThat(served.alice.call("checked", ORDER).text())
          .isEqualTo("alice may not use checked.");
      assertThat(served.alice.call("broken", ORDER).text()).contains("could not check");
      assertThat(shop.changes).isEmpty();
      served.alice.call("write", ORDER);
      served.bob.call("scoped", ORDER);
      assertThat(shop.changes).hasSize(2);
    }
  }

  @Test
  void resourcesAndPromptsHaveScopesToo() {
    try (Served served = new Served(server -> server.resources(new BackOffice()))) {
      String read = Rpc.request(1, "resources/read", "{\"uri\":\"shop://ledger\"}");
      String get = Rpc.request(1, "prompts/get", "{\"name\":\"review\"}");
      for (String list : Arrays.asList("resources", "prompts")) {
        assertThat(Served.names(served.alice, list)).isEmpty();
        assertThat(Served.names(served.bob, list)).hasSize(1);
      }
      assertThat(served.bob.post(read).body() + served.bob.post(get).body())
          .contains("balanced", "Review the");
      assertThat(served.alice.post(read).json()).containsKey("error");
      assertThat(served.alice.post(get).json()).containsKey("error");
    }
  }

  @Test
  void aWriteThatNobodyMayCallFailsRegistration() {
    McpServer.Builder builder =
        Served.builder(shop, new HttpServerTransport(0))
            .allowWrites("alcie")
            .tool("write", shop, "close", t -> t.writes());
    assertThatThrownBy(builder::register)
        .hasMessageContaining("write: it writes, but nobody may call it");
  }

  @Test
  void aResultThatIsNotTheCallersOrCannotBeCheckedIsWithheld() {
    try (Served served =
        new Served(
            shop,
            server ->
                server
                    .tool(
                        "one",
                        shop,
                        "getOrder",
                        t -> t.readOnly().checkResult(Shop.Order.class, PermissionTest::owns))
                    .tool(
                        "many",
                        shop,
                        "getOrders",
                        t -> t.readOnly().checkResult(Shop.Order.class, PermissionTest::owns))
                    .tool(
                        "mistyped",
                        shop,
                        "getOrder",
                        t -> t.readOnly().checkResult(String.class, (caller, text) -> true)))) {
      String withheld = "The call ran, but this caller may not see its result.";
      assertThat(served.alice.call("one", ORDER).text()).contains("alice-1");
      assertThat(served.bob.call("one", ORDER).text()).isEqualTo(withheld);
      assertThat(served.alice.call("many", "{\"orderNos\":[\"alice-1\",\"alice-2\"]}").text())
          .contains("alice-2");
      assertThat(served.alice.call("many", "{\"orderNos\":[\"alice-1\",\"bob-2\"]}").text())
          .isEqualTo(withheld);
      assertThat(served.alice.call("mistyped", ORDER).text()).isEqualTo(withheld);
    }
  }

  /** A team's envelope. */
  public static final class Reply {
    public int code = 200;
    public Object data;
    public long total = 1;
  }

  /** The same orders in several wrappings. */
  public static final class Wrapped {
    public Stream<Shop.Order> stream(String orderNo) {
      return Stream.of("alice-0", orderNo).map(Shop.Order::new);
    }

    public Reply envelope(String orderNo) {
      Reply reply = new Reply();
      reply.data = Collections.singletonList(new Shop.Order(orderNo));
      return reply;
    }
  }

  @ParameterizedTest
  @CsvSource({"stream, false", "envelope, false", "envelope, true"})
  void aResultCheckLooksInsideStreamsEnvelopesAndPages(String method, boolean paged) {
    try (Served served =
        new Served(
            server ->
                server
                    .envelope(
                        Reply.class,
                        e -> {
                          if (paged) {
                            e.okWhen("code", 200).page("data", "total");
                          } else {
                            e.okWhen("code", 200).data("data");
                          }
                        })
                    .tool(
                        "get",
                        new Wrapped(),
                        method,
                        t -> t.readOnly().checkResult(Shop.Order.class, PermissionTest::owns)))) {
      assertThat(served.alice.call("get", ORDER).text()).contains("alice-1");
      assertThat(served.alice.call("get", "{\"orderNo\":\"bob-2\"}").text())
          .isEqualTo("The call ran, but this caller may not see its result.");
    }
  }

  private static boolean owns(Caller caller, Shop.Order order) {
    return order.customer.equals(caller.name());
  }

  @Test
  void switchesTakeEffectAtOnceAndClientsAreTold() {
    try (Served served =
        new Served(
            shop,
            server ->
                server
                    .allowWrites("alice")
                    .readOnlyMode()
                    .tool("write", shop, "close", t -> t.writes()))) {
      Http session =
          served.alice.header(
              "Mcp-Session-Id",
              served.alice.post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id"));
      Controls controls = served.server.controls();
      try (HttpReply notices = session.get()) {
        assertThat(session.call("write", ORDER).text()).contains("read-only mode");
        controls.readOnly(false);
        assertThat(notices.json().getString("method"))
            .isEqualTo("notifications/tools/list_changed");
      }
      assertThat(session.call("write", ORDER).text()).isEqualTo("closed alice-1");

      controls.disable("whoAmI");
      assertThat(Served.names(session, "tools")).doesNotContain("whoAmI");
      assertThat(Served.whoIs(session)).contains("switched off");
      controls.enable("whoAmI");
      assertThat(Served.whoIs(session)).isEqualTo("key:alice");
      assertThatThrownBy(() -> controls.disable("whoIsIt"))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "legacy, accept, closed alice-1",
    "legacy, decline, did not confirm",
    "auto, accept, closed alice-1",
    "auto, cancel, did not confirm"
  })
  void theOfficialClientsUserDecidesWhetherADestructiveToolRuns(
      String negotiation, String action, String expected) {
    try (Served served =
        new Served(
            shop,
            server ->
                server
                    .allowWrites("alice")
                    .tool(
                        "close",
                        shop,
                        "close",
                        t -> t.destructive().confirmation("确认关闭订单 {orderNo}？")))) {
      Path script = Outside.file("tests/safety/src/test/node/confirm.ts");
      JsonObject report =
          Rpc.parse(
              Child.start(
                      Outside.node(),
                      script,
                      served.alice.url(),
                      Shop.ALICE_KEY,
                      negotiation,
                      action)
                  .finish());
      assertThat(report.getString("revision"))
          .isEqualTo("auto".equals(negotiation) ? "2026-07-28" : "2025-11-25");
      assertThat(report.getArray("questions")).containsExactly("确认关闭订单 \"alice-1\"？");
      assertThat(Rpc.text(report)).contains(expected);
      assertThat(shop.changes).hasSize("accept".equals(action) ? 1 : 0);
    }
  }

  @Test
  void aClientThatCannotAskIsRefusedUnlessTheToolOptsOutAndARetryRunsOnce() {
    try (Served served =
        new Served(
            shop,
            server ->
                server
                    .allowWrites("alice")
                    .tool("strict", shop, "close", t -> t.destructive())
                    .tool(
                        "lax",
                        shop,
                        "close",
                        t ->
                            t.destructive()
                                .confirmationOptional()
                                .runOnceWithin(Duration.ofHours(1))))) {
      assertThat(served.alice.call("strict", ORDER).text()).contains("cannot ask its user");
      assertThat(served.alice.call("lax", ORDER).text()).isEqualTo("closed alice-1");
      assertThat(served.alice.call("lax", "{ \"order_no\": \"alice-1\" }").text())
          .startsWith("An identical call");
      assertThat(shop.changes).containsExactly("closed alice-1");
    }
  }
}
