package io.github.mcpgraft.satoken;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.identity.SaToken;
import io.github.mcpgraft.internal.host.identity.SaTokenAccount;
import java.util.function.Function;

/** Sa-Token's users, for {@link io.github.mcpgraft.McpServer.Builder#runAs}. */
public final class SaTokenUsers {
  private SaTokenUsers() {}

  /**
   * Runs each call with a token of its own, which is withdrawn when the call ends. The user's other
   * logins are left as they are.
   *
   * @param logins gives the login id for a caller's name, or a {@link SaTokenLogin}. It must give
   *     null for an account that is unknown, or disabled in the application's own tables
   */
  public static Function<String, HostUser> from(Function<String, ?> logins) {
    SaToken library = new SaToken();
    return name -> {
      Object login = logins.apply(name);
      if (login == null) {
        return null;
      }
      return library.userOf(
          login instanceof SaTokenLogin
              ? ((SaTokenLogin) login).account
              : new SaTokenAccount(login));
    };
  }
}
