package io.github.mcpgraft.shiro;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.identity.ShiroUser;
import java.util.function.Function;
import org.apache.shiro.mgt.RealmSecurityManager;
import org.apache.shiro.mgt.SecurityManager;
import org.apache.shiro.subject.PrincipalCollection;
import org.apache.shiro.subject.SimplePrincipalCollection;

/** Shiro's users, for {@link io.github.mcpgraft.McpServer.Builder#runAs}. */
public final class ShiroUsers {
  private ShiroUsers() {}

  /**
   * Runs as the subject whose principal is found for the caller's name.
   *
   * @param principals gives what the first realm would store at login, or a whole {@code
   *     PrincipalCollection}. Shiro checks an account only at login, so this must give null for one
   *     that is unknown, disabled or locked
   */
  public static Function<String, HostUser> from(
      SecurityManager manager, Function<String, ?> principals) {
    return name -> {
      Object principal = principals.apply(name);
      return principal == null ? null : ShiroUser.of(manager, collect(manager, principal), true);
    };
  }

  private static PrincipalCollection collect(SecurityManager manager, Object principal) {
    if (principal instanceof PrincipalCollection) {
      return (PrincipalCollection) principal;
    }
    String realm = ((RealmSecurityManager) manager).getRealms().iterator().next().getName();
    return new SimplePrincipalCollection(principal, realm);
  }
}
