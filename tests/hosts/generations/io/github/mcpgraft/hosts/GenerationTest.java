package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.Catalogue;
import io.github.mcpgraft.spring.SpringMcp;
import io.github.mcpgraft.support.FileTransfer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class GenerationTest {
  private static ConfigurableApplicationContext context;
  private static Http keyless;
  private static Http alice;

  @BeforeAll
  static void start() {
    context =
        SpringApplication.run(
            Application.class,
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--server.context-path=/shop",
            "--server.servlet.context-path=/shop",
            "--logging.level.root=warn",
            "--mcp.fail-fast=true",
            "--mcp.api-key.alice=sample-key-of-alice",
            "--mcp.api-key.bob=sample-key-of-bobby");
    int port = context.getEnvironment().getProperty("local.server.port", Integer.class);
    keyless = Http.mcp(port).at("/shop/mcp");
    alice = keyless.header("X-API-Key", "sample-key-of-alice");
  }

  @AfterAll
  static void stop() {
    context.close();
  }

  @Test
  void aToolBeanRunsAsTheCallersUserInItsTransaction() {
    assertThat(alice.call("state", "{}").text()).isEqualTo("alice true");
  }

  @Test
  void openInViewCoversTools() {
    assertThat(alice.call("session", "{}").text()).isEqualTo("true");
  }

  @Test
  void theMappersMixInsHold() {
    assertThat(alice.call("product", "{}").text()).isEqualTo("{\"name\":\"pen\"}");
  }

  @Test
  void aControllerNeedsItsAuthority() {
    assertThat(alice.header("X-Tenant", "t").call("greet", "{\"word\":\"hello\"}").text())
        .isEqualTo("hello alice of t");
    Http bob = keyless.header("X-API-Key", "sample-key-of-bobby");
    assertThat(bob.call("greet", "{\"word\":\"hello\"}").text()).contains("greet:alice");
  }

  @Test
  void anEndpointRunsAsTheCallersUserBehindTheApplicationsGuards() {
    Http bob = keyless.header("X-API-Key", "sample-key-of-bobby");
    assertThat(bob.header("X-Tenant", "t").call("hello", "{\"word\":\"你好 &\"}").text())
        .isEqualTo("你好 & bob of null");
    String card = "{\"id\":7,\"product\":{\"name\":\"ink\"}}";
    assertThat(alice.call("sign", card).text()).isEqualTo("7 ink alice");
    assertThat(bob.call("sign", card).text()).contains("403");
    String list = Rpc.request(1, "tools/list", "{}");
    assertThat(alice.post(list).body()).contains("\"sign\"");
    assertThat(bob.post(list).body()).contains("\"hello\"").doesNotContain("\"sign\"");
  }

  @Test
  void aGuardIsVerifiedAndComesBeforeTheLoader() {
    Catalogue tools = context.getBean(SpringMcp.class).server().get().catalogue();
    Object catalog = context.getBean(Application.Catalog.class);
    assertThatThrownBy(() -> tools.addTool("clear", catalog, "clear", t -> t.readOnly()))
        .hasMessageContaining("has @Secured, but no advice of its proxy enforces that");

    List<Long> loaded = new CopyOnWriteArrayList<>();
    tools.addTool(
        "rename",
        catalog,
        "rename",
        t ->
            t.readOnly()
                .loadFirst(
                    "id", Long.class, id -> loaded.add(id) ? new Application.Product() : null));
    Http bob = keyless.header("X-API-Key", "sample-key-of-bobby");
    assertThat(bob.call("rename", "{\"id\":1}").text()).containsIgnoringCase("denied");
    assertThat(alice.call("rename", "{\"id\":2,\"product\":{\"name\":\"ink\"}}").text())
        .isEqualTo("ink");
    assertThat(loaded).containsExactly(2L);
  }

  @Test
  void aKeyOpensMcpAndNothingElse() {
    assertThat(keyless.call("state", "{}").status()).isEqualTo(401);
    assertThat(alice.at("/shop/greet?word=hello").get().status()).isIn(302, 401);
  }

  @Test
  void filesPassInSpringsTypesAndTheirUrlsNeedNoLogin() {
    Http client = alice.header("MCP-Protocol-Version", "2025-06-18");
    byte[] bytes = FileTransfer.noise(300_000);
    String id = FileTransfer.upload(client, "page.png", bytes);
    JsonObject stamped =
        FileTransfer.link(client.call("stamp", "{\"scan\":\"" + id + "\"}").json());
    assertThat(stamped)
        .containsEntry("name", "stamped-page.png")
        .containsEntry("mimeType", "image/png");
    assertThat(FileTransfer.download(stamped)).isEqualTo(bytes);

    String files = "{\"first\":\"data:,a\",\"others\":[\"data:,b\",\"data:,c\"]}";
    assertThat(FileTransfer.download(FileTransfer.link(client.call("join", files).json())))
        .asString()
        .isEqualTo("abc");
  }

  @Test
  void streamsWork() {
    try (HttpReply stream = alice.at("/shop/mcp/sse").get()) {
      alice.at(stream.nextEvent().get("data")).call("state", "{}");
      assertThat(stream.text()).isEqualTo("alice true");
    }
  }
}
