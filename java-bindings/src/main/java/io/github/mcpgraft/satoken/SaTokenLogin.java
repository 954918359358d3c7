package io.github.mcpgraft.satoken;

import io.github.mcpgraft.internal.host.identity.SaTokenAccount;

/**
 * What the application's own login would give to Sa-Token, where that is more than an id.
 *
 * <pre>{@code
 * SaTokenLogin.of(user.getId()).tokenSession("user", user)
 * }</pre>
 */
public final class SaTokenLogin {
  final SaTokenAccount account;

  private SaTokenLogin(Object loginId) {
    account = new SaTokenAccount(loginId);
  }

  /** A login with the id that {@code StpUtil.login} would get. */
  public static SaTokenLogin of(Object loginId) {
    return new SaTokenLogin(loginId);
  }

  /** The type of the account's {@code StpLogic}, if that is not {@code StpUtil}'s. */
  public SaTokenLogin loginType(String type) {
    account.loginType = type;
    return this;
  }

  /** A value in the token's session, which ends with the call. */
  public SaTokenLogin tokenSession(String key, Object value) {
    account.tokenSession.put(key, value);
    return this;
  }

  /** A value in the account's session, which all of the user's logins share. */
  public SaTokenLogin session(String key, Object value) {
    account.session.put(key, value);
    return this;
  }

  /** A claim of a JWT, for {@code StpUtil.getExtra}. */
  public SaTokenLogin tokenExtra(String key, Object value) {
    account.tokenExtra.put(key, value);
    return this;
  }
}
