package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.model.Methods;
import java.util.HashMap;

/**
 * A token of Sa-Token's that is good only while a call holds it. {@code StpUtil.login} would not
 * do: it can sign the user's browser out or share its token, and it tells the login listeners.
 */
final class CallToken {
  /** For a JWT, which cannot be withdrawn, and for a process that dies during a call. */
  private static final long LIFE_SECONDS = 24 * 60 * 60;

  private final SaToken library;
  private final Methods methods;
  private final Object logic;
  private final SaTokenAccount account;
  private int holders;
  private String value;

  CallToken(SaToken library, Object logic, SaTokenAccount account) {
    this.library = library;
    this.logic = logic;
    this.account = account;
    methods = library.methods;
  }

  /** The token, which is issued unless it is held already. Each hold needs its release. */
  synchronized String hold() {
    if (holders == 0) {
      Object claims = new HashMap<>(account.tokenExtra);
      value =
          (String)
              methods.call(logic, "createTokenValue", account.loginId, "mcp", LIFE_SECONDS, claims);
    }
    if (holders++ == 0 && SaToken.hasStore(logic)) {
      try {
        store();
      } catch (RuntimeException | Error failure) {
        release();
        throw failure;
      }
    }
    return value;
  }

  private void store() {
    methods.call(logic, "saveTokenToIdMapping", value, account.loginId, LIFE_SECONDS);
    if (library.activity.equals("Activity")) {
      methods.call(logic, "setLastActivityToNow", value);
    } else if ((Boolean) methods.call(logic, "isOpenCheckActiveTimeout")) {
      methods.call(logic, "setLastActiveToNow", value, null, LIFE_SECONDS);
    }
    if (!account.tokenSession.isEmpty()) {
      Object session = methods.call(logic, "getTokenSessionByToken", value, true);
      account.tokenSession.forEach((key, held) -> put(session, key, held));
    }
    if (!account.session.isEmpty()) {
      Object session = methods.call(logic, "getSessionByLoginId", account.loginId, true);
      account.session.forEach((key, held) -> put(session, key, held));
    }
  }

  /** A session cannot hold null. */
  private void put(Object session, String key, Object held) {
    if (held == null) {
      methods.call(session, "delete", key);
    } else {
      methods.call(session, "set", key, held);
    }
  }

  synchronized void release() {
    if (--holders > 0 || !SaToken.hasStore(logic)) {
      return;
    }
    methods.call(logic, "deleteTokenToIdMapping", value);
    methods.call(logic, "clearLast" + library.activity, value);
    // deleteTokenSession removes a plain value, which not every store keeps with its sessions.
    Object session = methods.call(logic, "splicingKeyTokenSession", value);
    methods.call(methods.call(logic, "getSaTokenDao"), "deleteSession", session);
  }
}
