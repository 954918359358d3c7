package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.security.Principal;

/** Payara's {@code SecurityContext}. */
final class PayaraSecurity implements ContainerSecurity {
  private final Method get;
  private final Method set;
  private final Method unauthenticated;
  private final Method principal;

  PayaraSecurity(Class<?> context) {
    get = Reflect.method(context, "getCurrent");
    set = Reflect.method(context, "setCurrent", context);
    unauthenticated = Reflect.method(context, "getDefaultSecurityContext");
    principal = Reflect.method(context, "getCallerPrincipal");
  }

  @Override
  public Object current() {
    return Reflect.invoke(get, null);
  }

  @Override
  public Object nobody() {
    return Reflect.invoke(unauthenticated, null);
  }

  @Override
  public Principal principalOf(Object identity) {
    return (Principal) Reflect.invoke(principal, identity);
  }

  @Override
  public AutoCloseable enter(Object identity) {
    Object before = current();
    Reflect.invoke(set, null, identity);
    return () -> Reflect.invoke(set, null, before);
  }
}
