package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.support.FileTransfer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

class ApplicationLoginTest {
  private static final String TASKS =
      "\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\","
          + "\"io.modelcontextprotocol/clientInfo\":{\"name\":\"suite\",\"version\":\"1\"},"
          + "\"io.modelcontextprotocol/clientCapabilities\":"
          + "{\"extensions\":{\"io.modelcontextprotocol/tasks\":{}}}}";

  private static Boot boot;

  public static class Export {
    static final Semaphore RELEASED = new Semaphore(0);

    @Tool(description = "Reports progress, and waits", readOnly = true)
    public String export(McpContext context) {
      context.progress(1, 2, "half");
      RELEASED.acquireUninterruptibly();
      return Accounts.current();
    }

    @Tool(description = "Gives a file back", readOnly = true)
    public InputStream echo(InputStream file) {
      return file;
    }
  }

  @EnableMcp
  @Import({Security.class, RunAsTest.Vault.class})
  static class Application {
    @Bean
    McpConfigurer mcp(RunAsTest.Vault vault) {
      return mcp ->
          mcp.applicationLogin()
              .tools(new RunAsTest.Probes(), new Export())
              .readOnlyTools(vault, "open");
    }
  }

  @BeforeAll
  static void start() {
    boot =
        new Boot(
            Application.class, "mcp.async=true", "mcp.api-key.alice=" + Accounts.keyOf("alice"));
  }

  @AfterAll
  static void stop() {
    boot.close();
  }

  @Test
  void onlyWhoeverTheApplicationSignsInIsAdmitted() {
    assertThat(boot.signedIn("bob").call("whoAmI", "{}").text()).isEqualTo("bob");
    assertThat(boot.mcp.call("whoAmI", "{}").status()).isEqualTo(401);
    assertThat(boot.signedIn("locked").call("whoAmI", "{}").status()).isEqualTo(401);
  }

  @Test
  void aFileIsItsUsersAndItsUrlPassesNoFilter() {
    Http bob = boot.signedIn("bob").header("MCP-Protocol-Version", "2025-06-18");
    String file =
        "{\"file\":\"" + FileTransfer.upload(bob, "a.txt", "text".getBytes(UTF_8)) + "\"}";
    assertThat(boot.signedIn("alice").call("echo", file).text()).contains("no such file");
    Http url = Http.to(FileTransfer.urlOf(FileTransfer.link(bob.call("echo", file).json())));
    // The application would refuse this password.
    assertThat(url.header("Authorization", "Basic Ym9iOndyb25n").get().body()).isEqualTo("text");
  }

  @Test
  void preAuthorizeApplies() {
    assertThat(boot.signedIn("alice").call("open", "{}").text()).isEqualTo("opened");
    assertThat(boot.signedIn("bob").call("open", "{}").text()).containsIgnoringCase("denied");
  }

  @Test
  void aKeyNeverBorrowsAnotherUsersLogin() {
    Http mixed = boot.signedIn("bob").header("X-API-Key", Accounts.keyOf("alice"));
    assertThat(mixed.call("whoAmI", "{}").text()).contains("is not signed in");
    assertThat(boot.withKey("alice").call("whoAmI", "{}").text()).contains("is not signed in");
  }

  @Test
  void aToolCannotChangeTheUserOfTheSession() {
    Http session = sessionOf("bob");
    session.call("signIn", "{}");
    assertThat(session.call("whoAmI", "{}").text()).isEqualTo("bob");
  }

  @Test
  void progressFromAWorkerDoesNotSignTheSessionOut() {
    Http session = sessionOf("bob");
    String params = "{\"name\":\"export\",\"_meta\":{\"progressToken\":1}}";
    try (HttpReply stream = session.post(Rpc.request(1, "tools/call", params))) {
      try {
        assertThat(stream.json()).containsEntry("method", "notifications/progress");
        assertThat(session.call("whoAmI", "{}").status()).isEqualTo(200);
      } finally {
        Export.RELEASED.release();
      }
      assertThat(stream.text()).isEqualTo("bob");
    }
  }

  @Test
  void aStagesResultIsRenderedAsTheSameUser() {
    assertThat(boot.signedIn("bob").call("later", "{}").text()).isEqualTo("{\"viewer\":\"bob\"}");
  }

  @Test
  void aCallOverHttpSseRunsAsTheStreamsUser() {
    try (HttpReply stream = boot.signedIn("bob").at("/mcp/sse").get()) {
      boot.signedIn("bob").at(stream.nextEvent().get("data")).call("whoAmI", "{}");
      assertThat(stream.text()).isEqualTo("bob");
    }
  }

  @Test
  void aTaskRunsAsTheUserWhoStartedIt() {
    for (String name : new String[] {"alice", "bob"}) {
      HttpReply started = modern(name, "tools/call", "name", "export");
      Export.RELEASED.release();
      assertThat(started.body()).contains("taskId");
      String task = started.json().getObject("result").getString("taskId");
      Wait.until(
          "the task", () -> modern(name, "tasks/get", "taskId", task).body().contains("completed"));
      assertThat(modern(name, "tasks/get", "taskId", task).body())
          .contains("\"text\":\"" + name + "\"");
    }
  }

  private static Http sessionOf(String user) {
    String cookie = boot.signedIn(user).call("whoAmI", "{}").header("Set-Cookie");
    return boot.mcp.header("Cookie", cookie.split(";")[0]);
  }

  private static HttpReply modern(String user, String method, String key, String value) {
    return boot.signedIn(user)
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", method)
        .header("Mcp-Name", value)
        .post(Rpc.request(1, method, "{\"" + key + "\":\"" + value + "\"," + TASKS + "}"));
  }
}
