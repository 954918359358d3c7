package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.security.Principal;
import java.util.Arrays;
import java.util.List;

/** A user of Sa-Token's, with either the caller's own token or one that is issued for the call. */
public final class SaTokenUser implements HostUser {
  private final SaToken library;
  private final Methods methods;
  private final Object logic;
  private final Object loginId;
  private CallToken issued;
  private String ownToken;

  /** A filter of the application's has named the user with {@code switchTo}. */
  private boolean isSwitched;

  private SaTokenUser(SaToken library, Object logic, Object loginId) {
    this.library = library;
    this.logic = logic;
    this.loginId = loginId;
    methods = library.methods;
  }

  SaTokenUser(SaToken library, Object logic, Object loginId, CallToken issued) {
    this(library, logic, loginId);
    this.issued = issued;
  }

  SaTokenUser(SaToken library, Object logic, Object loginId, String ownToken, boolean isSwitched) {
    this(library, logic, loginId);
    this.ownToken = ownToken;
    this.isSwitched = isSwitched;
  }

  @Override
  public Principal principal() {
    return loginId::toString;
  }

  @Override
  public boolean hasAuthority(String authority) {
    // Asking both ways would let the permission "*" pass for every role.
    boolean isPermission = authority.contains(":") || authority.contains(".");
    return (Boolean)
        methods.call(logic, isPermission ? "hasPermission" : "hasRole", loginId, authority);
  }

  /** The call's fence has given it a context of its own, so only the token is left to take back. */
  @Override
  public AutoCloseable enter() {
    String token = issued == null ? ownToken : issued.hold();
    try {
      signIn(token);
    } catch (RuntimeException | Error failure) {
      release();
      throw failure;
    }
    return this::release;
  }

  private void signIn(String token) {
    if (token != null) {
      // Sa-Token looks here first, so no token that the request carries can take its place.
      methods.call(logic, "setTokenValueToStorage", token);
    }
    if (isSwitched) {
      methods.call(logic, "switchTo", loginId);
    } else {
      methods.call(logic, "endSwitch");
    }
    try {
      // A task may start after its user has signed out.
      methods.call(logic, "checkLogin");
    } catch (RuntimeException failure) {
      throw Reflect.is(failure.getClass(), SaToken.PACKAGE + "exception.NotLoginException")
          ? new Denial("The caller is no longer signed in to the application. Sign in again.")
          : failure;
    }
  }

  private void release() {
    if (issued != null) {
      issued.release();
    }
  }

  /**
   * Adds the call's token to a request's headers or cookies, wherever Sa-Token reads it.
   *
   * @return to be run once the request has ended
   */
  public Runnable addToken(List<Object> headers, List<Object> cookies) {
    if (issued == null) {
      return () -> {};
    }
    Object config = library.config(logic);
    Object name = methods.call(logic, "getTokenName");
    String prefix = (String) methods.call(config, "getTokenPrefix");
    boolean hasPrefix = prefix != null && !prefix.isEmpty();
    boolean inHeader = (Boolean) methods.call(config, "getIsReadHeader");
    String token = issued.hold();
    if (inHeader) {
      headers.add(Arrays.asList(name, hasPrefix ? prefix + " " + token : token));
    } else {
      cookies.add(Arrays.asList(name, token));
    }
    return issued::release;
  }
}
