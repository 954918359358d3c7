package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.call.HostExchange;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.identity.SpringSecurityUser;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;

/** JAX-RS's {@code SecurityContext}, which tells of the call's user. */
final class JaxRsSecurity extends ServletApi.StandIn {
  private final HostCall call;

  JaxRsSecurity(Class<?> type, HostCall call) {
    super(type);
    this.call = call;
  }

  @Override
  Object answer(Method method, Object[] arguments) {
    HostExchange exchange = call.call.exchange();
    switch (method.getName()) {
      case "getUserPrincipal":
        return call.principal();
      case "isUserInRole":
        return hasRole((String) arguments[0]);
      case "isSecure":
        return ContainerRequest.of(exchange) != null
            && (Boolean) Reflect.call(exchange.unwrap(Object.class), "isSecure");
      default:
        return nothing(method);
    }
  }

  private boolean hasRole(String role) {
    if (call.user() == null) {
      return call.principal() != null && ContainerRequest.of(call.call.exchange()).hasRole(role);
    }
    return call.hasAuthority(role)
        || (call.user() instanceof SpringSecurityUser && call.hasAuthority("ROLE_" + role));
  }
}
