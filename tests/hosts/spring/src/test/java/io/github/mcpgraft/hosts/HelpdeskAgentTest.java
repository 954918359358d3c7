package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Repacked;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Boot example without its entry class, under the agent. */
class HelpdeskAgentTest {
  @TempDir static Path folder;
  private static Path toolFile;
  private static String good;
  private static Child helpdesk;
  private static Http alice;
  private static Http bob;

  /** It starts with a mistake in its file, which is mended while the application runs. */
  @BeforeAll
  static void start() throws IOException {
    good =
        new String(
            Files.readAllBytes(Outside.file("examples-java8/boot-helpdesk/mcp.yaml")), UTF_8);
    toolFile = folder.resolve("mcp.yaml");
    save(good.replace("method: getTicket", "method: getTickt"));
    Path jar =
        Repacked.withoutMcp("boot-helpdesk/target/helpdesk.jar", folder.resolve("helpdesk.jar"));
    helpdesk =
        Jvm.jar(jar, "--server.port=0")
            .options(Repacked.agentFlag(toolFile))
            .env("ALICE_KEY", Accounts.keyOf("alice"))
            .env("BOB_KEY", Accounts.keyOf("bob"))
            .start();
    Http mcp = Http.mcp(Integer.parseInt(helpdesk.awaitOutput("started on port\\(s\\): (\\d+) ")));
    alice = mcp.header("X-API-Key", Accounts.keyOf("alice"));
    bob = mcp.header("X-API-Key", Accounts.keyOf("bob"));
    assertThat(helpdesk.output())
        .containsPattern("mcp.yaml:13: get_ticket.*Did you mean \"getTicket\"");
    assertThat(alice.call("my_tickets", "{}").status()).isEqualTo(503);
    assertThat(alice.at("/admin/agents").get().status()).isEqualTo(401);
    save(good);
    helpdesk.awaitOutput("(MCP has started)");
  }

  private static void save(String text) throws IOException {
    Files.write(toolFile, text.getBytes(UTF_8));
  }

  @AfterAll
  static void stop() {
    helpdesk.close();
    assertThat(helpdesk.output()).doesNotContain("memory leak", "the agent failed");
  }

  @Test
  void aRealClientSeesOnlyItsUsersRows() {
    JsonObject outcome =
        RealClient.TYPESCRIPT_2.call(
            bob.url(), "my_tickets", "{}", "X-API-Key", Accounts.keyOf("bob"));
    assertThat(Rpc.text(outcome)).contains("无法登录").doesNotContain("Printer offline");
  }

  @Test
  void toolsRunThroughTheApplicationsProxiesAndSession() {
    assertThat(alice.call("get_ticket", "{\"id\":1}").text()).contains("Ordered a cable");
    assertThat(bob.call("add_note", "{\"ticketId\":2,\"text\":\"Reset\"}").text())
        .isEqualTo("{\"id\":3,\"author\":\"bob\",\"text\":\"Reset\"}");
    assertThat(bob.call("reassign", "{\"id\":1,\"agent\":\"bob\"}").text())
        .containsIgnoringCase("denied");
  }

  @Test
  void anEndpointMeetsItsUrlRule() {
    assertThat(alice.call("list_agents", "{}").text()).contains("bob").doesNotContain("hash");
    assertThat(bob.call("list_agents", "{}").body()).doesNotContain("alice");
  }

  @Test
  void aClientIsToldOfAReload() throws IOException {
    String session = alice.post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
    try (HttpReply stream = alice.header("Mcp-Session-Id", session).get()) {
      stream.nextEvent();
      save(
          good
              + "  agents: {bean: TicketService, method: agents, read-only: true, outputs: [name]}\n");
      assertThat(stream.nextEvent().get("data")).contains("notifications/tools/list_changed");
    }
    assertThat(alice.call("agents", "{}").text()).contains("bob");
  }
}
