package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.host.HostCall;
import java.security.Principal;
import java.util.Map;
import org.apache.shiro.SecurityUtils;
import org.apache.shiro.mgt.SecurityManager;
import org.apache.shiro.session.mgt.SimpleSession;
import org.apache.shiro.subject.PrincipalCollection;
import org.apache.shiro.subject.Subject;
import org.apache.shiro.subject.support.DelegatingSubject;
import org.apache.shiro.util.ThreadContext;

/** A user of Shiro's. */
public final class ShiroUser implements HostUser {
  public final Subject subject;
  public final SecurityManager manager;

  private ShiroUser(Subject subject, SecurityManager manager) {
    this.subject = subject;
    this.manager = manager;
  }

  /** A user whose session is stored nowhere; {@code Subject.Builder} would store one a call. */
  public static HostUser of(
      SecurityManager manager, PrincipalCollection principals, boolean authenticated) {
    return new ShiroUser(
        new DelegatingSubject(principals, authenticated, null, new SimpleSession(), manager),
        manager);
  }

  @Override
  public Principal principal() {
    Object principal = subject.getPrincipal();
    return principal instanceof Principal ? (Principal) principal : principal::toString;
  }

  @Override
  public boolean hasAuthority(String authority) {
    // Asking both ways would let the permission "admin:*" pass for the role "admin".
    return authority.contains(":") ? subject.isPermitted(authority) : subject.hasRole(authority);
  }

  @Override
  public AutoCloseable enter() {
    AutoCloseable restore = remember();
    ThreadContext.bind(manager);
    ThreadContext.bind(subject);
    return restore;
  }

  private static AutoCloseable remember() {
    Map<Object, Object> before = ThreadContext.getResources();
    return () -> {
      ThreadContext.remove();
      ThreadContext.setResources(before);
    };
  }

  /** Shiro's thread-local is inherited, so a pool's thread may be born with somebody's subject. */
  static AroundCall fence() {
    return invocation -> {
      ContainerRequest request = ContainerRequest.of(HostCall.callOf(invocation).exchange());
      try (AutoCloseable fenced = remember()) {
        if (request == null || !isThreadsSubject(request.principal())) {
          ThreadContext.unbindSubject();
        }
        invocation.proceed();
      }
    };
  }

  /** The request's principal may be the container's, which says nothing of the thread's subject. */
  private static boolean isThreadsSubject(Principal signedIn) {
    Subject subject = ThreadContext.getSubject();
    Object found = subject == null ? null : subject.getPrincipal();
    // Shiro's request gives its principal as it is, or else wrapped and named by its toString().
    return signedIn != null
        && found != null
        && (found.equals(signedIn) || found.toString().equals(signedIn.getName()));
  }

  static Login currentLogin() {
    Subject subject = ThreadContext.getSubject();
    if (subject == null || subject.getPrincipal() == null) {
      return null;
    }
    SecurityManager manager = SecurityUtils.getSecurityManager();
    return new Login(
        subject.getPrincipal(),
        new ShiroUser(subject, manager),
        of(manager, subject.getPrincipals(), subject.isAuthenticated()));
  }
}
