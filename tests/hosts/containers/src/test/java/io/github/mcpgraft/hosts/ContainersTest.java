package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.hosts.war.LoginWall;
import io.github.mcpgraft.hosts.war.MeddlingFilter;
import io.github.mcpgraft.hosts.war.ShopFilter;
import io.github.mcpgraft.hosts.war.ShopServlet;
import io.github.mcpgraft.hosts.war.UserFilter;
import io.github.mcpgraft.support.FileTransfer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The same WARs, side by side in each container. */
@ParameterizedClass
@EnumSource(Container.Kind.class)
class ContainersTest {
  private static final String KEY = Container.KEY;
  private static final String TEXT = "订单 <é> \uD83D\uDE80";

  @TempDir static Path folder;
  private static Container container;

  @Parameter Container.Kind kind;

  @BeforeParameterizedClassInvocation
  static void deploy(Container.Kind kind) throws IOException {
    container = new Container(kind, folder.resolve(kind.name()));
    container.deploy("/shop", keyed().servlet(ShopServlet.class, "/ai/*"));
    container.deploy(
        "/filtered",
        keyed()
            .filter(UserFilter.class)
            .filter(MeddlingFilter.class)
            .servlet(ShopServlet.class, "/mcp/*"));
    container.deploy("/walled", keyed().filter(ShopFilter.class).filter(LoginWall.class));
    container.deploy("/keyless", new War().filter(ShopFilter.class));
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    container.close();
  }

  private static War keyed() {
    return new War().parameter("mcp.api-key.alice", KEY);
  }

  private static Http client(String path) {
    return container.at(path).header("X-API-Key", KEY);
  }

  private static HttpReply echo(Http client, String text) {
    return client.call("echo", "{\"text\":\"" + text + "\"}");
  }

  @Test
  void aCallBelowAContextPathIsAnsweredAsPlainJson() {
    for (String path : new String[] {"/shop/ai", "/shop/ai/", "/filtered/mcp", "/walled/mcp"}) {
      HttpReply reply = echo(client(path), TEXT);
      assertThat(reply.header("Content-Type")).as(path).startsWith("application/json");
      assertThat(reply.text()).isEqualTo(TEXT);
    }
  }

  @Test
  void aFilePassesEachWay() {
    byte[] bytes = FileTransfer.noise(300_000);
    for (String path : new String[] {"/shop/ai", "/walled/mcp"}) {
      Http client = client(path).header("MCP-Protocol-Version", "2025-06-18");
      String file = "{\"file\":\"" + FileTransfer.upload(client, "a.jsp", bytes) + "\"}";
      assertThat(FileTransfer.download(FileTransfer.link(client.call("copy", file).json())))
          .isEqualTo(bytes);
    }
  }

  @Test
  void aMissingKeyGets401AndAKeyInTheQueryIsSeen() {
    assertThat(echo(container.at("/shop/ai"), "a").status()).isEqualTo(401);
    assertThat(echo(container.at("/shop/ai?api_key=" + KEY), "a").text()).isEqualTo("a");
  }

  @Test
  void aToolSeesTheThreadLocalThatAFilterSet() {
    for (String user : new String[] {"alice", "bob"}) {
      Http client = client("/filtered/mcp").header("X-User", user);
      assertThat(client.call("whoAmI", "{}").text()).isEqualTo(user);
    }
  }

  @Test
  void eachCallOfASessionSeesItsOwnHeaders() {
    String id = client("/shop/ai").post(Rpc.initialize("2025-06-18")).header("Mcp-Session-Id");
    Http session = client("/shop/ai").header("Mcp-Session-Id", id);
    assertThat(session.header("X-Tenant", "a").call("tenant", "{}").text()).isEqualTo("a");
    assertThat(session.header("X-Tenant", "b").call("tenant", "{}").text()).isEqualTo("b");
  }

  @Test
  void aToolRunsWithTheApplicationsClassLoader() {
    assertThat(client("/shop/ai").call("ownLoader", "{}").text()).isEqualTo("true");
  }

  @Test
  void aStageIsAnsweredWithOrWithoutAsyncSupport() {
    assertThat(client("/shop/ai").call("later", "{}").text()).isEqualTo("later");
    assertThat(client("/filtered/mcp").call("later", "{}").text()).isEqualTo("later");
  }

  @Test
  void aBodyThatAFilterHasTakenOrRewrittenIsRead() {
    Random random = new Random(5);
    StringBuilder text = new StringBuilder();
    while (text.length() < 20_000) {
      text.append(TEXT).append(random.nextInt(1000));
    }
    Http client = client("/filtered/mcp");
    assertThat(echo(client.header("X-Meddle", "reader"), text.toString()).text())
        .isEqualTo(text.toString());
    assertThat(echo(client.header("X-Meddle", "rewrite"), text.toString()).text())
        .isEqualTo(text.toString().replace("<", "&lt;"));
  }

  @Test
  void aForcedCharsetDoesNotMislabelTheReply() {
    HttpReply reply = echo(client("/filtered/mcp").header("X-Meddle", "gbk"), TEXT);
    assertThat(reply.header("Content-Type")).doesNotContainIgnoringCase("gbk");
    assertThat(reply.text()).isEqualTo(TEXT);
  }

  @Test
  void theFilterFormAnswersOnlyItsOwnPathAheadOfTheLogin() {
    assertThat(echo(container.at("/walled/mcp"), "a").status()).isEqualTo(401);
    for (String path : new String[] {"/walled/page.txt", "/walled/mcpx", "/walled/a/mcp"}) {
      assertThat(client(path).get().body()).as(path).isEqualTo("{\"code\":401}");
    }
  }

  @Test
  void servletArgumentsCannotReachTheKeyOrCorruptTheReply() {
    Http client = container.at("/shop/ai?api_key=" + KEY).header("X-Tenant", "t");
    HttpReply reply = client.call("page", "{}");
    assertThat(reply.header("Set-Cookie")).isNull();
    assertThat(reply.text())
        .isEqualTo("{\"uri\":\"/shop/ai\",\"key\":\"null\",\"seen\":\"t\",\"body\":-1}");
  }

  @Test
  void httpSseWorksWithOrWithoutAsyncSupport() {
    for (String path : new String[] {"/shop/ai/sse", "/filtered/mcp/sse", "/walled/mcp/sse"}) {
      try (HttpReply stream = client(path).get()) {
        Http posts = client(path).at(stream.nextEvent().get("data"));
        assertThat(echo(posts, TEXT).status()).as(path).isEqualTo(202);
        assertThat(stream.text()).isEqualTo(TEXT);
      }
    }
  }

  @Test
  void streamsThatHoldThreadsAreCappedWithTheFix() throws IOException {
    container.deploy("/capped", keyed().filter(ShopFilter.class));
    List<HttpReply> streams = new ArrayList<>();
    try {
      HttpReply last;
      do {
        last = client("/capped/mcp/sse").get();
        streams.add(last);
      } while (last.status() == 200 && streams.size() < 60);
      assertThat(last.status()).isEqualTo(503);
      assertThat(last.body()).contains("async-supported");
      assertThat(echo(client("/capped/mcp"), "still").text()).isEqualTo("still");
    } finally {
      streams.forEach(HttpReply::close);
    }
  }

  @Test
  void twoWarsHaveServersOfTheirOwn() {
    client("/shop/ai").call("count", "{}");
    assertThat(client("/shop/ai").call("count", "{}").text()).isEqualTo("2");
    assertThat(client("/filtered/mcp").call("count", "{}").text()).isEqualTo("1");
  }

  @Test
  void aFailedStartLogsOneErrorAndLeavesTheApplicationUp() {
    assertThat(echo(client("/keyless/mcp"), "a").status()).isEqualTo(503);
    assertThat(client("/keyless/page.txt").get().body()).isEqualTo("the host's page");
    assertThat(container.child.output())
        .containsOnlyOnce("MCP could not start")
        .contains("allowAnonymous()");
  }
}
