package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/**
 * The user that the thread's {@code HttpServletRequest} shows in WildFly, which keeps it apart from
 * the thread's identity. CDI injects that very request, so a wrapper would not be seen.
 */
final class WildFlyRequestUser {
  private static final String ELYTRON = "org.wildfly.elytron.web.undertow.server.";

  private final Methods methods = new Methods();
  private final Method currentRequest;

  WildFlyRequestUser() {
    Class<?> type = HostClasses.find("io.undertow.servlet.handlers.ServletRequestContext");
    currentRequest = type == null ? null : Reflect.method(type, "current");
  }

  /**
   * Shows an identity, or nobody for null, until the result is closed. It sets fields, since a
   * login would tell listeners, which may keep the user in a session.
   */
  AutoCloseable show(Object identity) throws ReflectiveOperationException {
    Object request = currentRequest == null ? null : Reflect.invoke(currentRequest, null);
    Object context =
        request == null
            ? null
            : methods.call(methods.call(request, "getExchange"), "getSecurityContext");
    if (context == null) {
      return () -> {};
    }
    Field account = Methods.field(context, "account");
    Field mechanism = Methods.field(context, "mechanismName");
    Object accountBefore = account.get(context);
    Object mechanismBefore = mechanism.get(context);
    account.set(context, identity == null ? null : accountOf(identity, context));
    mechanism.set(context, identity == null ? null : "MCP");
    return () -> {
      account.set(context, accountBefore);
      mechanism.set(context, mechanismBefore);
    };
  }

  private static Object accountOf(Object identity, Object context)
      throws ReflectiveOperationException {
    Class<?> neighbour = Reflect.supertype(context.getClass(), ELYTRON + "SecurityContextImpl");
    Constructor<?> constructor =
        Reflect.load(ELYTRON + "ElytronAccount", neighbour)
            .getDeclaredConstructor(identity.getClass());
    return Reflect.open(constructor).newInstance(identity);
  }
}
