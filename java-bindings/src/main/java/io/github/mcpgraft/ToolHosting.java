package io.github.mcpgraft;

import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.host.Controllers;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.IdentityHook;
import io.github.mcpgraft.internal.host.MethodGuards;
import io.github.mcpgraft.internal.host.WebProcedure;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.invoke.Registration;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Which of the host's own guards a tool needs.
 *
 * @param <B> the builder
 */
public abstract class ToolHosting<B extends ToolHosting<B>> extends ToolPolicy<B> {
  private final List<String> authorities = new ArrayList<>();
  private boolean bypassesGuards;

  ToolHosting() {}

  /**
   * Runs the tool only for a user who holds this authority of the host's; called again, it needs
   * them all. For Spring Security it is the exact authority, such as {@code ROLE_ADMIN}. For Shiro
   * it is a permission if it has a colon, and otherwise a role.
   */
  public B requiresAuthority(String authority) {
    authorities.add(authority);
    exposed.guards.add("authority " + authority);
    return self();
  }

  /**
   * Acknowledges that every admitted caller may run this method, although the URL rules,
   * interceptors and binders in front of it do not apply to tools.
   */
  public B bypassWebGuards() {
    bypassesGuards = true;
    return self();
  }

  @Override
  Procedure prepare(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    Procedure prepared = super.prepare(registration, name, target, method, procedure);
    if (!authorities.isEmpty()) {
      requireAuthorities(registration, name);
    }
    if (method == null) {
      return prepared;
    }
    checkProxy(registration, name, target, method);
    Class<?> controller = Controllers.classOf(target);
    if (controller != null) {
      checkController(registration, name, controller);
    }
    boolean takesResponse =
        Arrays.stream(method.getParameterTypes())
            .anyMatch(type -> type.getName().endsWith("ServletResponse"));
    return controller != null || takesResponse
        ? new WebProcedure(prepared, Controllers.rendersView(controller, method))
        : prepared;
  }

  private void requireAuthorities(Registration registration, String name) {
    if (registration.hooks.stream().noneMatch(IdentityHook.class::isInstance)) {
      registration.problem(
          name
              + " requires the authority "
              + authorities.get(0)
              + ", but calls have no user who could hold it. Add runAs(...) or applicationLogin().");
    }
    hooks.add(
        0,
        invocation -> {
          String lacking = HostCall.of(invocation).lacking(authorities);
          if (lacking != null) {
            throw new ToolException(
                "Access is denied: " + name + " needs the authority " + lacking + ".");
          }
          invocation.proceed();
        });
  }

  private void checkProxy(Registration registration, String name, Object target, Method method) {
    String where =
        name + ": " + method.getDeclaringClass().getSimpleName() + "." + method.getName();
    String guard = MethodGuards.unenforcedGuard(target, method);
    if (guard != null && !isVouchedFor()) {
      registration.problem(
          where
              + " has @"
              + guard
              + ", but the object is not a proxy, so nothing would enforce it. Pass the bean from"
              + " the application's context, or add requiresAuthority(...). If the class is woven"
              + " by AspectJ, add bypassWebGuards().");
    }
    if (MethodGuards.missesTransaction(target, method)) {
      Log.MAIN.warn(
          where
              + " is @Transactional, but the object is not a proxy. Unless AspectJ weaves it, it"
              + " runs without a transaction. Pass the bean from the application's context.");
    }
  }

  private void checkController(Registration registration, String name, Class<?> controller) {
    if (!isVouchedFor()) {
      registration.problem(
          name
              + " calls the controller "
              + controller.getSimpleName()
              + " directly, past the URL rules, interceptors and binders that guard it. Add"
              + " requiresAuthority(...), a check or a scope, or acknowledge it with"
              + " bypassWebGuards().");
    }
    List<String> binders = Controllers.binders(controller);
    if (!binders.isEmpty()) {
      Log.MAIN.info(name + " bypasses " + String.join(", ", binders) + ".");
    }
  }

  private boolean isVouchedFor() {
    return bypassesGuards || !authorities.isEmpty() || guarded();
  }
}
