package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

class RunAsTest {
  private final InProcessClient client = new InProcessClient();
  private final Probes probes = new Probes();
  private McpServer server;

  public static class Probes {
    int calls;

    @Tool(description = "The user", readOnly = true)
    public String whoAmI() {
      calls++;
      return Accounts.current();
    }

    @Tool(description = "A result whose getter looks the user up", readOnly = true)
    public CompletionStage<Badge> later() {
      CompletableFuture<Badge> badge = new CompletableFuture<>();
      new Thread(() -> badge.complete(new Badge())).start();
      return badge;
    }

    @Tool(description = "Signs somebody else in, and fails", readOnly = true)
    public void signIn() {
      RunAsTest.signIn("intruder");
      throw new IllegalStateException("failed");
    }

    @Tool(description = "A header, as old utilities read it", readOnly = true)
    public String tenant() {
      return ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes())
          .getRequest()
          .getHeader("X-Tenant");
    }
  }

  public static class Badge {
    public String getViewer() {
      return Accounts.current();
    }
  }

  public static class Reports {
    @Tool(description = "For administrators", readOnly = true, authority = "ROLE_ADMIN")
    public String payroll() {
      return "figures";
    }
  }

  public static class Vault {
    @PreAuthorize("hasRole('ADMIN')")
    public String open() {
      return "opened";
    }
  }

  @AfterEach
  void close() {
    if (server != null) {
      server.close();
    }
    SecurityContextHolder.clearContext();
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_THREADLOCAL);
  }

  private static void signIn(String name) {
    SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, ""));
  }

  private McpServer.Builder builder(ServerTransport transport, String... callers) {
    McpServer.Builder builder = McpServer.sync(transport).tools(probes);
    for (String caller : callers) {
      builder.apiKey(caller, Accounts.keyOf(caller));
    }
    client.header("X-API-Key", Accounts.keyOf(callers[0]));
    return builder;
  }

  private McpServer.Builder runningAs(ServerTransport transport, String... callers) {
    return builder(transport, callers).runAs(SpringUsers.from(Accounts::load));
  }

  private void start(McpServer.Builder builder) {
    server = builder.register();
    server.start();
  }

  @Test
  void registrationFailsUntilExactlyOneIdentityIsChosen() {
    assertThatThrownBy(builder(client, "alice")::register)
        .hasMessageContainingAll(
            "Spring Security is present",
            "Shiro is present",
            "runAs(...)",
            "applicationLogin()",
            "noHostIdentity()");
    assertThatThrownBy(runningAs(client, "alice").noHostIdentity()::register)
        .hasMessageContaining("runAs(...) and noHostIdentity() exclude each other");
    assertThatThrownBy(builder(new HttpServerTransport(0), "alice").applicationLogin()::register)
        .hasMessageContaining("applicationLogin() needs the application's filters");
  }

  @ParameterizedTest
  @ValueSource(strings = {"unknown", "disabled", "locked", "expired", "outdated"})
  void anAccountThatCouldNotSignInIsRefused(String name) {
    start(runningAs(client, name));
    InProcessClient.Result result = client.call("whoAmI", "{}");
    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("has no active account");
    assertThat(probes.calls).isZero();
  }

  @Test
  void theThreadGetsItsOwnContextBackUnchanged() {
    start(runningAs(client, "alice"));
    signIn("host");
    SecurityContext before = SecurityContextHolder.getContext();
    assertThat(client.call("whoAmI", "{}").text()).isEqualTo("alice");
    assertThat(client.call("signIn", "{}").isError()).isTrue();
    assertThat(SecurityContextHolder.getContext()).isSameAs(before);
    assertThat(Accounts.current()).isEqualTo("host");
    assertThat(RequestContextHolder.getRequestAttributes()).isNull();
  }

  @Test
  void withNoHostIdentityAUserNeitherEntersNorLeavesACall() {
    start(builder(client, "alice").noHostIdentity());
    client.call("signIn", "{}");
    assertThat(Accounts.current()).isEqualTo("nobody");
    signIn("stale");
    assertThat(client.call("whoAmI", "{}").text()).isEqualTo("nobody");
  }

  @Test
  void aStagesResultIsRenderedAsTheSameUser() {
    start(runningAs(client, "alice"));
    assertThat(client.call("later", "{}").text()).isEqualTo("{\"viewer\":\"alice\"}");
  }

  @Test
  void aCallThatHasRunIsNotRefusedWhenItsStageCompletes() {
    Iterator<String> accounts = Arrays.asList("alice", "disabled").iterator();
    start(builder(client, "alice").runAs(SpringUsers.from(name -> Accounts.load(accounts.next()))));
    assertThat(client.call("later", "{}").text()).contains("alice");
    assertThat(client.call("later", "{}").text()).contains("has no active account");
  }

  @ParameterizedTest
  @ValueSource(strings = {"MODE_THREADLOCAL", "MODE_INHERITABLETHREADLOCAL"})
  void concurrentCallersOnWorkersNeverSwapUsers(String strategy) {
    SecurityContextHolder.setStrategyName(strategy);
    signIn("starter");
    String[] names = {"alice", "bob", "carol"};
    start(runningAs(new HttpServerTransport(0), names).rateLimit(100_000));
    IntStream.range(0, 150)
        .parallel()
        .forEach(
            seed -> {
              Random random = new Random(seed * 7919L);
              String name = names[random.nextInt(names.length)];
              Http http = Http.mcp(server.port()).header("X-API-Key", Accounts.keyOf(name));
              http.call(random.nextBoolean() ? "signIn" : "whoAmI", "{}");
              assertThat(http.call(seed % 2 == 0 ? "later" : "whoAmI", "{}").text()).contains(name);
            });
  }

  @Test
  void offAContainerEachCallStillHasARequestWithItsHeaders() {
    start(runningAs(new HttpServerTransport(0), "alice"));
    Http http = Http.mcp(server.port()).header("X-API-Key", Accounts.keyOf("alice"));
    assertThat(http.header("X-Tenant", "a").call("tenant", "{}").text()).isEqualTo("a");
    assertThat(http.header("X-Tenant", "b").call("tenant", "{}").text()).isEqualTo("b");
  }

  @Test
  void theGlobalStrategyIsRefusedAtStartAndIfSetLater() {
    start(runningAs(client, "alice"));
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_GLOBAL);
    assertThat(client.call("whoAmI", "{}").text()).contains("MODE_GLOBAL");
    assertThatThrownBy(runningAs(new InProcessClient(), "alice")::register)
        .hasMessageContaining("MODE_GLOBAL");
  }

  @Test
  void anAnnotationCanRequireAnAuthority() {
    start(runningAs(client, "bob", "alice").tools(new Reports()));
    assertThat(client.call("payroll", "{}").text())
        .isEqualTo("Access is denied: payroll needs the authority ROLE_ADMIN.");
    client.header("X-API-Key", Accounts.keyOf("alice"));
    assertThat(client.call("payroll", "{}").text()).isEqualTo("figures");
  }

  @Test
  void anAuthorityNeedsAUser() {
    McpServer.Builder builder =
        builder(client, "alice")
            .noHostIdentity()
            .tool("open", new Vault(), "open", t -> t.readOnly().requiresAuthority("ROLE_ADMIN"));
    assertThatThrownBy(builder::register)
        .hasMessageContaining("open requires the authority ROLE_ADMIN, but calls have no user");
  }

  @Test
  void aGuardAnnotationWithNoProxyFailsRegistration() {
    assertThatThrownBy(runningAs(client, "bob").readOnlyTools(new Vault(), "open")::register)
        .hasMessageContaining("Vault.open has @PreAuthorize, but the object is not a proxy");
  }
}
