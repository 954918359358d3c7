package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.call.HostExchange;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;

/** The application's Sa-Token. It is reached by name, since its versions differ too much. */
public final class SaToken {
  static final String PACKAGE = "cn.dev33.satoken.";

  final Methods methods = new Methods();
  final SaTokenContexts contexts;

  /** From 1.35 on, a token's "activity" is its "active" time. */
  final String activity;

  private final Method logicOfType;

  /** It throws if the application has none. */
  public SaToken() {
    Class<?> manager = HostClasses.find(PACKAGE + "SaManager");
    if (manager == null) {
      throw new IllegalStateException("The application has no Sa-Token.");
    }
    logicOfType = Reflect.method(manager, "getStpLogic", String.class);
    boolean isRenamed = Reflect.method(logicOfType.getReturnType(), "checkActiveTimeout") != null;
    activity = isRenamed ? "Active" : "Activity";
    contexts = new SaTokenContexts(manager, methods);
  }

  /** Asked for each call, since applications replace it as they start. */
  private Object logic(String loginType) {
    return Reflect.invoke(logicOfType, null, loginType);
  }

  /** Null if Sa-Token has the account banned. */
  public HostUser userOf(SaTokenAccount account) {
    Object logic = logic(account.loginType);
    boolean isBanned =
        hasStore(logic) && (Boolean) methods.call(logic, "isDisable", account.loginId);
    return isBanned
        ? null
        : new SaTokenUser(this, logic, account.loginId, new CallToken(this, logic, account));
  }

  static boolean hasStore(Object logic) {
    return !Reflect.is(logic.getClass(), PACKAGE + "jwt.StpLogicJwtForStateless");
  }

  Object config(Object logic) {
    return methods.call(logic, activity.equals("Active") ? "getConfigOrGlobal" : "getConfig");
  }

  /** Gives each call a context of its own, with nothing that an earlier one left on the thread. */
  AroundCall fence() {
    return invocation -> {
      try (AutoCloseable fenced = contexts.enterCall()) {
        invocation.proceed();
      }
    };
  }

  /** Whom {@code StpUtil} finds signed in on a request, which has no principal for it; or null. */
  Login loginOn(ContainerRequest request) {
    Object logic = logic(null);
    try (AutoCloseable entered =
        contexts.enterRequest(((HostExchange) request).unwrap(Object.class))) {
      Object id = methods.call(logic, "getLoginIdDefaultNull");
      if (id == null) {
        return null;
      }
      boolean isSwitched = (Boolean) methods.call(logic, "isSwitch");
      String token = (String) methods.call(logic, "getTokenValue");
      HostUser user = new SaTokenUser(this, logic, id, token, isSwitched);
      return new Login(id, user, user);
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    }
  }
}
