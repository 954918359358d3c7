package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cn.dev33.satoken.SaManager;
import cn.dev33.satoken.annotation.SaCheckPermission;
import cn.dev33.satoken.annotation.SaCheckRole;
import cn.dev33.satoken.annotation.SaIgnore;
import cn.dev33.satoken.context.mock.SaTokenContextMockUtil;
import cn.dev33.satoken.stp.StpInterface;
import cn.dev33.satoken.stp.StpUtil;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.shiro.ShiroUsers;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.Wait;
import io.github.mcpgraft.testing.InProcessClient;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.security.Principal;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.annotation.security.DenyAll;
import javax.annotation.security.PermitAll;
import javax.annotation.security.RolesAllowed;
import org.aopalliance.intercept.MethodInterceptor;
import org.apache.shiro.authz.annotation.RequiresRoles;
import org.apache.shiro.mgt.DefaultSecurityManager;
import org.apache.shiro.realm.SimpleAccountRealm;
import org.apache.shiro.spring.security.interceptor.AuthorizationAttributeSourceAdvisor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableGlobalMethodSecurity;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttributeSourceAdvisor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** A guard annotation refuses bob and admits alice, or else registration fails. */
class GuardAnnotationsTest {
  private final List<String> audit = new CopyOnWriteArrayList<>();
  private Function<String, ? extends HostUser> users = SpringUsers.from(Accounts::load);

  @Retention(RetentionPolicy.RUNTIME)
  @PreAuthorize("hasRole('ADMIN')")
  @interface AdminOnly {}

  @Retention(RetentionPolicy.RUNTIME)
  @SaCheckRole("ADMIN")
  @interface SaAdmin {}

  /** An application's own, which its own aspect or interceptor enforces. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface RequiresLogin {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface RequiresAdmin {}

  public static class Base {
    public String go() {
      return "opened";
    }
  }

  @AdminOnly
  public static class Heir extends Base {}

  @RolesAllowed("ADMIN")
  public static class RolesHeir extends Base {}

  @RequiresAdmin
  public static class OwnHeir extends Base {}

  public interface Store<T> {
    @Secured("ROLE_ADMIN")
    String inherited(T key);
  }

  public static class Vault implements Store<String> {
    @PreAuthorize("hasRole('ADMIN')")
    public String pre() {
      return "opened";
    }

    @PostAuthorize("hasRole('ADMIN')")
    public String post() {
      return "opened";
    }

    @AdminOnly
    public String composed() {
      return "opened";
    }

    @Secured("ROLE_ADMIN")
    public String secured() {
      return "opened";
    }

    @Override
    public String inherited(String key) {
      return "opened";
    }

    @RolesAllowed({"AUDITOR", "ADMIN"})
    public String roles() {
      return "opened";
    }

    @DenyAll
    public String never() {
      return "opened";
    }

    @RequiresRoles("ADMIN")
    public String shiro() {
      return "opened";
    }

    @SaCheckPermission("vault:open")
    public String saToken() {
      return "opened";
    }

    @SaAdmin
    public String saComposed() {
      return "opened";
    }

    @RequiresLogin
    public String own() {
      return "opened";
    }
  }

  @RolesAllowed("ADMIN")
  public static class Resource {
    public String closed() {
      return "opened";
    }

    @PermitAll
    public String open() {
      return "opened";
    }
  }

  @SaCheckRole("ADMIN")
  public static class SaResource {
    public String closed() {
      return "opened";
    }

    @SaIgnore
    public String open() {
      return "opened";
    }
  }

  @EnableMethodSecurity(proxyTargetClass = true)
  static class PrePostOnly {}

  @EnableGlobalMethodSecurity(prePostEnabled = true, proxyTargetClass = true)
  static class OldPrePostOnly {}

  @EnableMethodSecurity(securedEnabled = true, jsr250Enabled = true, proxyTargetClass = true)
  static class AllKinds {}

  @EnableGlobalMethodSecurity(
      prePostEnabled = true,
      securedEnabled = true,
      jsr250Enabled = true,
      proxyTargetClass = true)
  static class OldAllKinds {}

  private AnnotationConfigApplicationContext context;

  @AfterEach
  void close() {
    if (context != null) {
      context.close();
    }
  }

  private Vault vaultUnder(Class<?> configuration) {
    context = new AnnotationConfigApplicationContext(configuration, Vault.class);
    return context.getBean(Vault.class);
  }

  private static Object proxy(Object target, Advisor advisor) {
    ProxyFactory factory = new ProxyFactory(target);
    factory.setProxyTargetClass(true);
    factory.addAdvisor(advisor);
    return factory.getProxy();
  }

  private static Object transactional(Object target) {
    TransactionInterceptor transactions = new TransactionInterceptor();
    transactions.setTransactionAttributeSource(new AnnotationTransactionAttributeSource());
    return proxy(target, new TransactionAttributeSourceAdvisor(transactions));
  }

  private String call(String caller, Object target, String method, Consumer<ToolBuilder> more) {
    InProcessClient client = new InProcessClient().header("X-API-Key", Accounts.keyOf(caller));
    McpServer.Builder builder =
        McpServer.sync(client)
            .apiKey(caller, Accounts.keyOf(caller))
            .auditSink(audit::add)
            .tool("it", target, method, t -> more.accept(t.readOnly().description("-")));
    try (McpServer server =
        (users == null ? builder.noHostIdentity() : builder.runAs(users)).register()) {
      server.start();
      audit.clear();
      String text = client.call("it", method.equals("inherited") ? "{\"key\":\"k\"}" : "{}").text();
      Wait.until("the call is audited", () -> !audit.isEmpty());
      return text;
    }
  }

  private void assertEnforced(Object target, String... methods) {
    for (String method : methods) {
      assertThat(call("alice", target, method, t -> {})).as(method).isEqualTo("opened");
      assertThat(call("bob", target, method, t -> {})).as(method).isNotEqualTo("opened");
      assertThat(audit.get(0)).as(method).contains("\"denied\"");
    }
  }

  private void assertUnregistered(Object target, String method, String guard) {
    // None of these says that the annotation may go unenforced.
    assertThatThrownBy(
            () -> call("bob", target, method, t -> t.bypassWebGuards().allowIf(caller -> true)))
        .hasMessageContainingAll(method + " has @" + guard, "enforcedElsewhere(" + guard);
  }

  @ParameterizedTest
  @ValueSource(classes = {AllKinds.class, OldAllKinds.class})
  void whatSpringSecurityEnforcesIsServed(Class<?> configuration) {
    Vault vault = vaultUnder(configuration);
    assertEnforced(vault, "pre", "post", "composed", "secured", "inherited", "roles");
    assertEnforced(transactional(vault), "pre");
  }

  @ParameterizedTest
  @ValueSource(classes = {PrePostOnly.class, OldPrePostOnly.class})
  void aKindThatIsNotSwitchedOnIsEnforcedByUsOrFailsRegistration(Class<?> configuration) {
    Vault vault = vaultUnder(configuration);
    assertEnforced(vault, "pre", "roles");
    assertUnregistered(vault, "secured", "Secured");
    assertUnregistered(vault, "inherited", "Secured");
  }

  @Test
  void aClasssGuardHoldsForAnInheritedMethodOrRegistrationFails() {
    context = new AnnotationConfigApplicationContext(AllKinds.class, Heir.class, RolesHeir.class);
    assertEnforced(context.getBean(RolesHeir.class), "go");
    assertUnregistered(context.getBean(Heir.class), "go", "PreAuthorize");
    assertUnregistered(transactional(new OwnHeir()), "go", "RequiresAdmin");
  }

  @Test
  void aProxyWithOnlyATransactionAdviceGuardsNothing() {
    Object vault = transactional(new Vault());
    assertEnforced(vault, "roles");
    assertUnregistered(vault, "pre", "PreAuthorize");
    assertUnregistered(vault, "post", "PostAuthorize");
    assertUnregistered(vault, "composed", "PreAuthorize");
    assertUnregistered(vault, "never", "DenyAll");
    assertUnregistered(vault, "own", "RequiresLogin");
    users = null;
    assertUnregistered(vault, "roles", "RolesAllowed");
    assertUnregistered(vault, "shiro", "RequiresRoles");
  }

  @Test
  void anApplicationsAspectCountsForItsOwnAnnotationAlone() {
    Function<Class<? extends Annotation>, Object> advisedFor =
        mark ->
            proxy(
                new Vault(),
                new DefaultPointcutAdvisor(
                    AnnotationMatchingPointcut.forMethodAnnotation(mark),
                    (MethodInterceptor) call -> "advised"));
    assertThat(call("bob", advisedFor.apply(RequiresLogin.class), "own", t -> {}))
        .isEqualTo("advised");
    assertUnregistered(advisedFor.apply(PreAuthorize.class), "pre", "PreAuthorize");
  }

  @Test
  void aMethodsOwnWordOverridesItsClasss() {
    assertEnforced(new Resource(), "closed");
    assertThat(call("bob", new Resource(), "open", t -> {})).isEqualTo("opened");
  }

  @Test
  void onlyTheSameAuthorityOrAnExplicitWordStandsInForAGuard() {
    assertThat(call("bob", new Vault(), "pre", t -> t.requiresAuthority("ROLE_ADMIN")))
        .contains("needs the authority ROLE_ADMIN");
    assertThat(audit.get(0)).contains("\"denied\"");
    assertThatThrownBy(
            () -> call("bob", new Vault(), "pre", t -> t.requiresAuthority("ROLE_STAFF")))
        .hasMessageContaining("has @PreAuthorize");
    assertThat(call("bob", new Vault(), "pre", t -> t.enforcedElsewhere(PreAuthorize.class)))
        .isEqualTo("opened");
  }

  @Test
  void shirosAnnotationsHoldWithOrWithoutItsAdvisor() {
    SimpleAccountRealm realm = new SimpleAccountRealm();
    realm.addAccount("alice", Accounts.PASSWORD, "ADMIN");
    realm.addAccount("bob", Accounts.PASSWORD);
    users = ShiroUsers.from(new DefaultSecurityManager(realm), name -> name);
    assertEnforced(new Vault(), "shiro", "roles");
    assertEnforced(transactional(new Vault()), "shiro");
    assertEnforced(proxy(new Vault(), new AuthorizationAttributeSourceAdvisor()), "shiro");
  }

  @Test
  void saTokensAnnotationsHoldWithoutItsInterceptor() {
    SaManager.getConfig().setIsPrint(false).setDataRefreshPeriod(-1);
    SaManager.setStpInterface(
        new StpInterface() {
          @Override
          public List<String> getPermissionList(Object id, String type) {
            return Collections.singletonList(id.equals("alice") ? "vault:*" : "shop:*");
          }

          @Override
          public List<String> getRoleList(Object id, String type) {
            return Collections.singletonList(id.equals("alice") ? "ADMIN" : "STAFF");
          }
        });
    users = SaUser::new;
    assertEnforced(transactional(new Vault()), "saToken", "saComposed");
    assertEnforced(new SaResource(), "closed");
    assertThat(call("bob", new SaResource(), "open", t -> {})).isEqualTo("opened");
    users = null;
    assertThat(call("alice", new Vault(), "saToken", t -> {})).isNotEqualTo("opened");
  }

  private static final class SaUser implements HostUser {
    private final String name;

    SaUser(String name) {
      this.name = name;
    }

    @Override
    public Principal principal() {
      return () -> name;
    }

    @Override
    public boolean hasAuthority(String role) {
      return StpUtil.hasRole(name, role);
    }

    @Override
    public AutoCloseable enter() {
      SaTokenContextMockUtil.setMockContext();
      StpUtil.switchTo(name);
      return SaTokenContextMockUtil::clearContext;
    }
  }
}
