package io.github.mcpgraft;

import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.host.Controllers;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.IdentityHook;
import io.github.mcpgraft.internal.host.MethodGuards;
import io.github.mcpgraft.internal.host.Precheck;
import io.github.mcpgraft.internal.host.WebProcedure;
import io.github.mcpgraft.internal.invoke.Operation;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.model.Proxies;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Which of the host's own guards a tool needs.
 *
 * @param <B> the builder
 */
public abstract class ToolHosting<B extends ToolHosting<B>> extends ToolPolicy<B> {
  private final List<String> authorities = new ArrayList<>();
  private final List<Class<? extends Annotation>> enforcedElsewhere = new ArrayList<>();
  private boolean bypassesGuards;

  /** The method's guard annotations, if they have been read already. */
  MethodGuards guards;

  /** Asks the guards of the method's proxy without calling it; null if it has none to ask. */
  Operation rehearsal;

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

  /**
   * Says that this guard annotation on the method is enforced where registration cannot see it, as
   * by AspectJ weaving or by a check of the tool's own. Nothing here then enforces it.
   */
  public B enforcedElsewhere(Class<? extends Annotation> guard) {
    enforcedElsewhere.add(guard);
    exposed.guards.add("enforced elsewhere @" + guard.getSimpleName());
    return self();
  }

  @Override
  Procedure prepare(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    Procedure prepared = super.prepare(registration, name, target, method, procedure);
    boolean callsHaveUser = registration.hooks.stream().anyMatch(IdentityHook.class::isInstance);
    List<Consumer<HostCall>> checks = authorityChecks(registration, name, callsHaveUser);
    if (method != null) {
      checks.addAll(annotationChecks(registration, name, target, method, callsHaveUser));
    }
    if (!checks.isEmpty()) {
      hooks.add(
          0,
          invocation -> {
            HostCall.of(invocation).authorise(checks);
            invocation.proceed();
          });
    }
    if ("destructive".equals(effect) && (!checks.isEmpty() || rehearsal != null)) {
      Procedure precheck = new Precheck(prepared, rehearsal);
      policy.put(
          "precheck",
          registration.enrol(name, true, precheck, hooks, timeLimitMillis(registration)));
    }
    if (method == null) {
      return prepared;
    }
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

  private List<Consumer<HostCall>> authorityChecks(
      Registration registration, String name, boolean callsHaveUser) {
    if (!authorities.isEmpty() && !callsHaveUser) {
      registration.problem(
          name
              + " requires the authority "
              + authorities.get(0)
              + ", but calls have no user who could hold it. Add runAs(...) or applicationLogin().");
    }
    List<Consumer<HostCall>> checks = new ArrayList<>();
    for (String authority : authorities) {
      checks.add(
          call -> {
            if (!call.hasAuthority(authority)) {
              throw new Denial(
                  "Access is denied: " + name + " needs the authority " + authority + ".");
            }
          });
    }
    return checks;
  }

  private List<Consumer<HostCall>> annotationChecks(
      Registration registration, String name, Object target, Method method, boolean callsHaveUser) {
    String where =
        name + ": " + method.getDeclaringClass().getSimpleName() + "." + method.getName();
    MethodGuards found = guards != null ? guards : new MethodGuards(target, method);
    if (found.missesTransaction()) {
      Log.MAIN.warn(
          where
              + " is @Transactional, but the object is not a proxy. Unless AspectJ weaves it, it"
              + " runs without a transaction. Pass the bean from the application's context.");
    }
    String cause =
        Proxies.realClass(target) == target.getClass()
            ? "the object is not a proxy, so nothing would enforce it. Pass the bean from the"
                + " application's context"
            : "no advice of its proxy enforces that. Switch that kind of annotation on";
    return found.enforce(
        callsHaveUser,
        authorities,
        enforcedElsewhere,
        guard ->
            registration.problem(
                String.format(
                    "%s has @%s, but %s%s. If AspectJ or a check of this tool's own enforces it,"
                        + " add enforcedElsewhere(%2$s.class).",
                    where,
                    guard,
                    cause,
                    callsHaveUser
                        ? ""
                        : ", and give calls a user with runAs(...) or applicationLogin()")));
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
