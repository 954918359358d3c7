package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Boot example as a fat jar: JPA and Spring Security. */
class HelpdeskExampleTest {
  private static Child helpdesk;
  private static Http alice;
  private static Http bob;

  @BeforeAll
  static void start() {
    helpdesk =
        Jvm.jar(
                Outside.file("examples-java8/boot-helpdesk/target/helpdesk.jar"),
                "--server.port=0",
                "--spring.sql.init.data-locations=classpath:data.sql,file:"
                    + Outside.file("tests/hosts/spring/src/test/resources/helpdesk-passwords.sql"))
            .env("ALICE_KEY", Accounts.keyOf("alice"))
            .env("BOB_KEY", Accounts.keyOf("bob"))
            .start();
    Http mcp = Http.mcp(Integer.parseInt(helpdesk.awaitOutput("started on port\\(s\\): (\\d+) ")));
    alice = mcp.header("X-API-Key", Accounts.keyOf("alice"));
    bob = mcp.header("X-API-Key", Accounts.keyOf("bob"));
  }

  @AfterAll
  static void stop() {
    helpdesk.close();
    assertThat(helpdesk.output()).doesNotContain("memory leak", "MCP could not start");
  }

  @ParameterizedTest
  @EnumSource(names = {"TYPESCRIPT_1", "PYTHON"})
  void aRealClientSeesOnlyItsUsersRows(RealClient client) {
    JsonObject outcome =
        client.call(
            bob.url(), "my_tickets", "{}", "Authorization", "Bearer " + Accounts.keyOf("bob"));
    assertThat(outcome.getArray("tools")).hasSize(5);
    assertThat(Rpc.text(outcome)).contains("无法登录").doesNotContain("Printer offline");
  }

  @Test
  void aLazyRelationLoadsOnlyWhereOutputsNamesIt() {
    assertThat(alice.call("get_ticket", "{\"id\":1}").text()).contains("Ordered a cable");
    assertThat(alice.call("my_tickets", "{}").text())
        .contains("Printer offline")
        .doesNotContain("Ordered a cable", "sample-hash");
  }

  @Test
  void aCollectionIsPaged() {
    assertThat(bob.call("my_tickets", "{\"page\":2,\"pageSize\":1}").text())
        .contains("Printer jams")
        .doesNotContain("无法登录");
  }

  @Test
  void aMissingRowIsNotFound() {
    assertThat(alice.call("get_ticket", "{\"id\":999}").text()).containsIgnoringCase("not found");
  }

  @Test
  void aWriteLooksItsEntityUpAndReturnsTheNewIdButCannotOverwrite() {
    assertThat(bob.call("add_note", "{\"ticketId\":2,\"text\":\"Reset\"}").text())
        .isEqualTo("{\"id\":3,\"author\":\"bob\",\"text\":\"Reset\"}");
    assertThat(bob.call("add_note", "{\"id\":1,\"ticketId\":1,\"text\":\"x\"}").body())
        .contains("\"isError\":true");
    assertThat(bob.call("get_ticket", "{\"id\":1}").text()).contains("Restarted it");
  }

  @Test
  void preAuthorizeAppliesAndAVoidWriteSaysSomething() {
    String arguments = "{\"id\":1,\"agent\":\"alice\"}";
    assertThat(bob.call("reassign", arguments).text()).containsIgnoringCase("denied");
    JsonObject result = alice.call("reassign", arguments).json().getObject("result");
    assertThat(result.getBoolean("isError")).isFalse();
    assertThat(Rpc.text(result)).isNotBlank();
  }

  @Test
  void eachEndpointGivesEachUserTheApplicationsOwnAnswerLessSecrets() {
    Comparison comparison =
        new Comparison("passwordHash")
            .read("list_agents", "{}", "/admin/agents")
            .read("find_tickets", "{}", "/tickets")
            .read("find_tickets", "{\"subject\":\"无法\"}", "/tickets?subject=%E6%97%A0%E6%B3%95");
    assertThat(comparison.run(alice.url(), "alice", "bob")).isEqualTo("5 equal, 1 refused by both");
  }

  @Test
  void aKeyDoesNotOpenTheApplicationsOwnPages() {
    assertThat(alice.at("/admin/agents").get().status()).isEqualTo(401);
  }
}
