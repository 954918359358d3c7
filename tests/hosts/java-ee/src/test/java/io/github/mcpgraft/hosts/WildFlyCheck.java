package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.extras.Renamer;
import com.example.extras.keys.KeyEntry;
import com.example.extras.remote.RemoteClock;
import com.example.extras.web.Desk;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WildFlyCheck extends ExpensesSuite {
  @Override
  AppServer start(Path folder, boolean hasAgent) throws IOException {
    return new WildFly(folder, hasAgent);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unchanged.war", "unchanged.ear"})
  void aKeyRunsAsTheContainersUser(String name) throws IOException {
    String module = name.endsWith(".ear") ? "java:app/beans/" : "java:module/";
    deployUnchanged(
        Archive.example().add(RemoteClock.class),
        name,
        KEYS,
        "  punch: {bean: '"
            + module
            + "Clock', method: punch, read-only: true}\n"
            + "  approve_by_page: {endpoint: 'POST /api/approvals/{id}', writes: true}\n");
    checkEverything();
    checkConstraint();

    assertThat(call("alice", "punch", "{'place':'home'}")).isEqualTo("alice at home");
    assertThat(task("bob", "punch", "{'place':'home'}")).startsWith("Access is denied");
    assertThat(call("eve", "my_claims", "{}")).contains("no active account");
  }

  @ParameterizedTest
  @ValueSource(strings = {"unchanged.war", "unchanged.ear"})
  void anInjectedRequestShowsTheKeysUser(String name) throws IOException {
    deployUnchanged(
        Archive.example().add(Desk.class),
        name,
        KEYS,
        "  who: {bean: desk, method: who, read-only: true}\n"
            + "  leavers: {bean: desk, method: leavers, read-only: true}\n");
    checkInjectedRequest();
  }

  @Test
  void anEntryClassTakesKeys() throws IOException {
    usesKeys = true;
    Archive war = Archive.example().add(Desk.class).add(KeyEntry.class).add(Renamer.class);
    String settings = new String(war.files.get("WEB-INF/web.xml"), UTF_8);
    war.files.put(
        "WEB-INF/web.xml",
        settings.replace("<url-pattern>/mcp/*</url-pattern>", "").getBytes(UTF_8));
    // The name shares the running server, whose agent serves another path.
    deploy(war.without("McpEntry", "OtherEntry"), "unchanged-but-for-keys.war");
    url = url.replace("/assistant", "/mcp");

    checkInjectedRequest();
    assertThat(call("bob", "rename", "{}")).endsWith("was rolled back.").doesNotContain("Part of");
  }

  private void checkInjectedRequest() {
    assertThat(call("alice", "who", "{}")).isEqualTo("alice alice true");
    assertThat(call("bob", "who", "{}")).isEqualTo("bob bob false");
    assertThat(overSse("alice", "who")).isEqualTo("alice alice true");
    assertThat(task("bob", "who", "{}")).contains("outside of a Servlet request");
    assertThat(call("bob", "leavers", "{}")).isEqualTo("[null]");

    byte[] login = ("alice:" + AppServer.PASSWORD).getBytes(UTF_8);
    Http mixed =
        Http.to(url)
            .header("X-API-Key", "sample-key-for-the-bob")
            .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    assertThat(mixed.call("who", "{}").text()).isEqualTo("bob bob false");
    assertThat(mixed.call("find_purposes", "{}").text())
        .contains("Site visit")
        .doesNotContain("Trade fair");
    Wait.until(
        "the request is alice's again", () -> call("bob", "leavers", "{}").contains("alice"));
  }

  @ParameterizedTest
  @ValueSource(strings = {KEYS, "application-login: true"})
  void aResourcesRolesHoldForListsAndCalls(String identity) throws IOException {
    deployUnchanged(
        Archive.example().add(Desk.class),
        "unchanged.war",
        identity,
        "  budget: {endpoint: GET /api/budget, read-only: true}\n");

    String list = Rpc.request(1, "tools/list", "{}");
    assertThat(as("alice").post(list).body()).contains("budget");
    assertThat(as("bob").post(list).body()).contains("my_claims").doesNotContain("budget");
    for (String user : new String[] {"alice", "bob"}) {
      String expected = user.equals("alice") ? "9000 euros" : "Access is denied";
      assertThat(call(user, "budget", "{}")).contains(expected);
      assertThat(task(user, "budget", "{}")).contains(expected);
      assertThat(overSse(user, "budget")).contains(expected);
    }
  }

  @Test
  void aCdiBeansRolesNeedAUser() throws IOException {
    deployUnchanged(
        Archive.example().add(Desk.class),
        "unchanged.war",
        KEYS.replace("run-as: container", "no-host-identity: true"),
        "  safe: {bean: desk, method: safe, read-only: true}\n");

    server.process.awaitOutput("Desk.safe has @RolesAllowed, but calls have no user");
  }

  private String overSse(String user, String tool) {
    return Rpc.text(
        RealClient.TYPESCRIPT_2.call(url + "/sse", tool, "{}", "Authorization", credential(user)));
  }
}
