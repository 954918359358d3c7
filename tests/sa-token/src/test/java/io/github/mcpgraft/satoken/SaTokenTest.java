package io.github.mcpgraft.satoken;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cn.dev33.satoken.SaManager;
import cn.dev33.satoken.jwt.StpLogicJwtForMixin;
import cn.dev33.satoken.jwt.StpLogicJwtForSimple;
import cn.dev33.satoken.jwt.StpLogicJwtForStateless;
import cn.dev33.satoken.stp.StpLogic;
import cn.dev33.satoken.stp.StpUtil;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.satoken.Office.Account;
import io.github.mcpgraft.satoken.Office.Desk;
import io.github.mcpgraft.satoken.Office.Staff;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

class SaTokenTest {
  private static final String[] IDLE_LIMIT = {
    "sa-token.active-timeout=600", "sa-token.activity-timeout=600"
  };

  private final Staff staff = new Staff();
  private final InProcessClient client = new InProcessClient();
  private ConfigurableApplicationContext context;
  private Http http;

  private void boot(McpConfigurer settings, String... properties) {
    McpConfigurer all =
        mcp -> {
          settings.configure(mcp);
          tools(mcp)
              .endpoint("me", "GET /me", t -> t.readOnly())
              .endpoint("vault", "GET /vault", t -> t.readOnly());
        };
    context =
        new SpringApplicationBuilder(Office.class)
            .initializers(it -> it.getBeanFactory().registerSingleton("settings", all))
            .properties("server.address=127.0.0.1", "server.port=0", "mcp.fail-fast=true")
            .properties("spring.main.banner-mode=off", "logging.level.org=off")
            .properties("sa-token.is-print=false", "sa-token.is-concurrent=false")
            .properties(properties)
            .properties("sa-token.token-name=Authorization", "sa-token.token-prefix=Bearer")
            .properties("sa-token.jwt-secret-key=a-sample-secret-for-the-tests")
            .run();
    http = Http.mcp(context.getEnvironment().getProperty("local.server.port", Integer.class));
  }

  private static McpServer.Builder tools(McpServer.Builder mcp) {
    return mcp.readOnlyTools(
            new Desk(), "whoAmI", "kept", "tenant", "byRole", "byCode", "becomeAlice", "later")
        .tool("role", new Desk(), "whoAmI", t -> t.readOnly().requiresAuthority("admin"));
  }

  private static McpServer.Builder keys(McpServer.Builder mcp) {
    for (String name : new String[] {"alice", "bob", "left", "banned", "unknown"}) {
      mcp.apiKey(name, "sample-key-for-the-" + name);
    }
    return mcp;
  }

  private Http withKey(String name) {
    return http.header("X-API-Key", "sample-key-for-the-" + name);
  }

  private Http signedIn(int id) {
    return http.header("Authorization", "Bearer " + http.at("/login?id=" + id).get().body());
  }

  private static String call(Http caller, String tool) {
    return caller.call(tool, "{}").text();
  }

  private String inProcess(String name, String tool) {
    return client.header("X-API-Key", "sample-key-for-the-" + name).call(tool, "{}").text();
  }

  @AfterEach
  void close() {
    StpUtil.setStpLogic(new StpLogic(StpUtil.TYPE));
    if (context != null) {
      context.close();
    }
  }

  private static void assertChecksHold(Http alice, Http bob) {
    for (String tool : new String[] {"byRole", "byCode", "vault"}) {
      assertThat(call(alice, tool)).isEqualTo("opened");
      assertThat(call(bob, tool)).doesNotContain("opened");
    }
    assertThat(call(alice, "role")).isEqualTo("user 1");
    assertThat(call(bob, "role")).startsWith("Access is denied");
    assertThat(call(bob, "later")).isEqualTo("{\"viewer\":\"user 2\"}");
    IntStream.range(0, 60)
        .parallel()
        .forEach(
            i -> {
              call(bob, "becomeAlice");
              assertThat(call(i % 2 == 0 ? alice : bob, i % 3 == 0 ? "me" : "whoAmI"))
                  .isEqualTo("user " + (i % 2 + 1));
            });
  }

  private static void assertNothingIsStoredFor(String token) {
    assertThat(token).isNotEmpty();
    assertThat(SaManager.getSaTokenDao().searchData("", token, 0, 10, true)).isEmpty();
  }

  @Test
  void anIdentityMustBeChosen() {
    assertThatThrownBy(() -> RunningServer.start(tools(keys(McpServer.sync(client)))))
        .hasMessageContaining("Sa-Token is present");
  }

  @Test
  void aKeyRunsAsItsUserAndLeavesTheirBrowserSignedIn() {
    boot(mcp -> keys(mcp.runAs(SaTokenUsers.from(staff::activeId))));
    Http browser = signedIn(1);
    StpUtil.disable(4, 600);

    assertChecksHold(withKey("alice"), withKey("bob"));
    for (String tool : new String[] {"whoAmI", "me"}) {
      Http both =
          withKey("bob")
              .header(
                  "Cookie", "Authorization=\"Bearer " + StpUtil.getTokenValueByLoginId(1) + "\"");
      assertThat(call(both, tool)).isEqualTo("user 2");
      assertNothingIsStoredFor(Desk.lastToken);
      for (String name : new String[] {"left", "banned", "unknown"}) {
        assertThat(call(withKey(name), tool)).contains("has no active account");
      }
    }
    assertThat(browser.at("/me").get().body()).isEqualTo("user 1");

    assertWorksAwayFromTheContainer();
  }

  private void assertWorksAwayFromTheContainer() {
    McpServer.Builder mcp = keys(tools(McpServer.sync(client)));
    mcp.runAs(
        SaTokenUsers.from(
            name -> {
              Account user = staff.find(name);
              return SaTokenLogin.of(user.id)
                  .tokenSession("user", user)
                  .tokenExtra("tenant", "north");
            }));
    try (McpServer server = RunningServer.start(mcp)) {
      assertThat(inProcess("bob", "kept")).startsWith("bob");
      assertNothingIsStoredFor(Desk.lastToken);
      StpLogic[] modes = {
        new StpLogicJwtForSimple(), new StpLogicJwtForMixin(), new StpLogicJwtForStateless()
      };
      for (StpLogic mode : modes) {
        StpUtil.setStpLogic(mode);
        assertThat(inProcess("bob", "tenant")).isEqualTo("user 2 of north");
        assertThat(call(withKey("alice"), "vault")).isEqualTo("opened");
      }
    }
    try (McpServer server =
        RunningServer.start(
            keys(McpServer.sync(client))
                .noHostIdentity()
                .readOnlyTools(new Desk(), "whoAmI", "becomeAlice", "byRole"))) {
      inProcess("bob", "becomeAlice");
      assertThat(inProcess("bob", "whoAmI")).isEqualTo("nobody");
      assertThat(inProcess("alice", "byRole")).contains("not signed in");
    }
  }

  @Test
  void theApplicationsOwnTokenSignsACallerIn() {
    boot(McpServer.Builder::applicationLogin, IDLE_LIMIT);
    Http bob = signedIn(2);

    assertChecksHold(signedIn(1), bob);
    assertThat(http.call("whoAmI", "{}").status()).isEqualTo(401);
    StpUtil.kickout(2);
    assertThat(bob.call("whoAmI", "{}").status()).isEqualTo(401);
  }

  @Test
  void theToolFileSaysHowAUserIsLoaded(@TempDir Path folder) throws Exception {
    String yaml =
        String.join(
            "\n",
            "version: 1",
            "run-as:",
            "  sa-token: true",
            "  load: staff.find",
            "  active-when: {status: 0}",
            "  principal: id",
            "  token-session: {user: this}",
            "  session: {name: name}",
            "tools:",
            "  named: {bean: desk, method: kept, read-only: true}");
    Path file = Files.write(folder.resolve("mcp.yaml"), yaml.getBytes(UTF_8));
    boot(mcp -> keys(mcp).toolFile(file), IDLE_LIMIT);

    assertThat(call(withKey("bob"), "named")).isEqualTo("bob bob");
    assertNothingIsStoredFor(Desk.lastToken);
    assertThat(call(withKey("alice"), "vault")).isEqualTo("opened");
    assertThat(call(withKey("left"), "named")).contains("has no active account");

    Files.write(file, yaml.replace("  principal: id\n", "").getBytes(UTF_8));
    McpServer.Builder wrong = keys(McpServer.sync(client)).bean("staff", staff).toolFile(file);
    assertThatThrownBy(() -> RunningServer.start(wrong)).hasMessageContaining("is no login id");
  }
}
