package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.shiro.ShiroUsers;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.support.Logged;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.servlet.Filter;
import org.apache.shiro.SecurityUtils;
import org.apache.shiro.authc.AuthenticationInfo;
import org.apache.shiro.authc.AuthenticationToken;
import org.apache.shiro.authc.SimpleAuthenticationInfo;
import org.apache.shiro.authz.AuthorizationInfo;
import org.apache.shiro.authz.SimpleAuthorizationInfo;
import org.apache.shiro.mgt.DefaultSecurityManager;
import org.apache.shiro.realm.AuthorizingRealm;
import org.apache.shiro.session.mgt.DefaultSessionManager;
import org.apache.shiro.subject.PrincipalCollection;
import org.apache.shiro.subject.SimplePrincipalCollection;
import org.apache.shiro.subject.Subject;
import org.apache.shiro.util.ThreadContext;
import org.apache.shiro.web.filter.mgt.PathMatchingFilterChainResolver;
import org.apache.shiro.web.mgt.DefaultWebSecurityManager;
import org.apache.shiro.web.servlet.AbstractShiroFilter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;

class ShiroTest {
  private final DefaultSecurityManager manager = new DefaultSecurityManager(new Realm());
  private final InProcessClient client = new InProcessClient();

  /** A principal of the application's own, which prints its salt. */
  static final class Staff {
    final String loginName;

    Staff(String loginName) {
      this.loginName = loginName;
    }

    String getLoginName() {
      return loginName;
    }

    @Override
    public String toString() {
      return loginName + " salt=sample-salt";
    }
  }

  static final class Realm extends AuthorizingRealm {
    @Override
    protected AuthenticationInfo doGetAuthenticationInfo(AuthenticationToken token) {
      Staff staff = new Staff((String) token.getPrincipal());
      return new SimpleAuthenticationInfo(staff, Accounts.PASSWORD, getName());
    }

    @Override
    protected AuthorizationInfo doGetAuthorizationInfo(PrincipalCollection principals) {
      Staff staff = (Staff) principals.fromRealm(getName()).iterator().next();
      boolean admin = staff.loginName.equals("alice");
      SimpleAuthorizationInfo info =
          new SimpleAuthorizationInfo(Collections.singleton(admin ? "admin" : "staff"));
      info.addStringPermission(admin ? "order:*" : "admin:*");
      return info;
    }
  }

  public static class Probes {
    @Tool(description = "The user", readOnly = true)
    public String whoAmI() {
      Subject subject = ThreadContext.getSubject();
      return subject == null ? "nobody" : ((Staff) subject.getPrincipal()).loginName;
    }

    @Tool(description = "Uses the session", readOnly = true)
    public Object cache() {
      SecurityUtils.getSubject().getSession().setAttribute("menu", "cached");
      return SecurityUtils.getSubject().getSession().getAttribute("menu");
    }

    @Tool(description = "A result whose getter looks the user up", readOnly = true)
    public CompletionStage<Badge> later() {
      CompletableFuture<Badge> badge = new CompletableFuture<>();
      new Thread(() -> badge.complete(new Badge())).start();
      return badge;
    }

    public String guarded() {
      return "ran";
    }
  }

  public static class Badge {
    public String getViewer() {
      return new Probes().whoAmI();
    }
  }

  @EnableMcp
  static class Application {
    @Bean
    Filter shiroFilter() {
      PathMatchingFilterChainResolver rules = new PathMatchingFilterChainResolver();
      rules.getFilterChainManager().createChain("/**", "authcBasic");
      AbstractShiroFilter filter = new AbstractShiroFilter() {};
      filter.setSecurityManager(new DefaultWebSecurityManager(new Realm()));
      filter.setFilterChainResolver(rules);
      return filter;
    }

    @Bean
    McpConfigurer mcp(@Value("${named}") boolean named) {
      return mcp -> {
        if (named) {
          mcp.applicationLogin(Staff.class, Staff::getLoginName);
        }
        mcp.applicationLogin().tools(new Probes());
      };
    }
  }

  @AfterEach
  void unbind() {
    ThreadContext.remove();
    manager.destroy();
  }

  private McpServer start(McpServer.Builder mcp) {
    for (String name : new String[] {"alice", "bob", "disabled"}) {
      mcp.apiKey(name, Accounts.keyOf(name));
    }
    return RunningServer.start(mcp.tools(new Probes()));
  }

  private McpServer.Builder runningAs() {
    return McpServer.sync(client).runAs(ShiroUsers.from(manager, name -> activeStaff(name)));
  }

  private static Staff activeStaff(String name) {
    return name.equals("disabled") ? null : new Staff(name);
  }

  private String call(String caller, String tool) {
    return client.header("X-API-Key", Accounts.keyOf(caller)).call(tool, "{}").text();
  }

  @Test
  void callsRunAsTheCallersSubjectAndStoreNoSession() {
    try (McpServer server = start(runningAs())) {
      assertThat(call("alice", "whoAmI")).isEqualTo("alice");
      assertThat(call("bob", "later")).isEqualTo("{\"viewer\":\"bob\"}");
      assertThat(call("bob", "cache")).isEqualTo("cached");
      assertThat(call("disabled", "whoAmI")).contains("has no active account");
    }
    assertThat(ThreadContext.getResources()).isEmpty();
    DefaultSessionManager sessions = (DefaultSessionManager) manager.getSessionManager();
    assertThat(sessions.getSessionDAO().getActiveSessions()).isEmpty();
  }

  @Test
  void aRoleAndAPermissionAreNotMistakenForEachOther() {
    McpServer.Builder mcp =
        runningAs()
            .tool("role", new Probes(), "guarded", t -> t.readOnly().requiresAuthority("admin"))
            .tool("right", new Probes(), "guarded", t -> t.readOnly().requiresAuthority("order:a"));
    try (McpServer server = start(mcp)) {
      for (String tool : new String[] {"role", "right"}) {
        assertThat(call("alice", tool)).isEqualTo("ran");
        assertThat(call("bob", tool)).startsWith("Access is denied");
      }
    }
  }

  @Test
  void aSubjectThatTheThreadWasBornWithIsHiddenAndThenRestored() {
    Subject stale =
        new Subject.Builder(manager)
            .principals(new SimplePrincipalCollection(new Staff("stale"), "realm"))
            .buildSubject();
    ThreadContext.bind(stale);
    try (McpServer server = start(McpServer.sync(client).noHostIdentity())) {
      assertThat(call("alice", "whoAmI")).isEqualTo("nobody");
      assertThat(call("alice", "later")).isEqualTo("{\"viewer\":\"nobody\"}");
    }
    assertThat(ThreadContext.getSubject()).isSameAs(stale);
  }

  @Test
  void theApplicationsShiroLoginIsUsed() {
    try (Boot boot = new Boot(Application.class, "named=true")) {
      assertThat(boot.signedIn("bob").call("whoAmI", "{}").text()).isEqualTo("bob");
      assertThat(boot.signedIn("alice").call("later", "{}").text()).contains("alice");
    }
  }

  @Test
  void aPrincipalsToStringNeverBecomesACallersName() {
    try (Boot boot = new Boot(Application.class, "named=false");
        Logged logs = new Logged("mcpgraft")) {
      assertThat(boot.signedIn("bob").call("whoAmI", "{}").status()).isGreaterThan(400);
      assertThat(logs.text()).contains("Staff::getLoginName").doesNotContain("sample-salt");
    }
  }
}
