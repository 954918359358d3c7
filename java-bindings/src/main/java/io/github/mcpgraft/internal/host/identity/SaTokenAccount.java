package io.github.mcpgraft.internal.host.identity;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** What a login gives to Sa-Token. */
public final class SaTokenAccount {
  public final Map<String, Object> tokenSession = new HashMap<>(0);
  public final Map<String, Object> session = new HashMap<>(0);
  public final Map<String, Object> tokenExtra = new HashMap<>(0);

  /** Null for {@code StpUtil}'s. */
  public String loginType;

  final Object loginId;

  /** Sa-Token stores an id as its {@code toString()}, which for an account may show a password. */
  public SaTokenAccount(Object loginId) {
    if (loginId == null || !isId(loginId.getClass())) {
      throw new IllegalArgumentException(
          "Sa-Token's login id must be a text, a number or a UUID, but was "
              + (loginId == null ? "null" : "a " + loginId.getClass().getSimpleName())
              + ". Give what the application passes to StpUtil.login.");
    }
    this.loginId = loginId;
  }

  /** Whether a value of this class can be a login id. */
  public static boolean isId(Class<?> type) {
    return CharSequence.class.isAssignableFrom(type)
        || Number.class.isAssignableFrom(type)
        || type == UUID.class;
  }
}
