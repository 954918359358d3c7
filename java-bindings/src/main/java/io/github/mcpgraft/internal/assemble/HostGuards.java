package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.identity.ApplicationLogin;
import io.github.mcpgraft.internal.model.ContainerProxies;
import io.github.mcpgraft.internal.model.Controllers;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Finds which of the host's own guards an entry needs, and reports those that nothing enforces. */
final class HostGuards {
  private HostGuards() {}

  /** The checks that each call must pass: authorities, then annotations that no proxy enforces. */
  static List<Consumer<HostCall>> checks(Draft draft, AroundCall identity) {
    EntrySpec spec = draft.spec;
    boolean callsHaveUser = identity != null;
    if (identity instanceof ApplicationLogin) {
      ((ApplicationLogin) identity).roles.addAll(spec.authorities);
      ((ApplicationLogin) identity).roles.addAll(draft.endpointRoles);
      if (draft.method != null && !ContainerProxies.isEjb(spec.target)) {
        ((ApplicationLogin) identity).roles.addAll(draft.guards.roles());
      }
    }
    if (!spec.authorities.isEmpty() && !callsHaveUser) {
      draft.problems.add(
          spec.name
              + " requires the authority "
              + spec.authorities.get(0)
              + ", but calls have no user who could hold it. Add runAs(...) or applicationLogin().");
    }
    List<Consumer<HostCall>> checks = new ArrayList<>();
    spec.authorities.forEach(authority -> checks.add(requiring(spec.name, authority)));
    if (draft.method != null) {
      checks.addAll(annotationChecks(draft, callsHaveUser));
      checkController(draft, Controllers.classOf(spec.target));
    }
    return checks;
  }

  private static Consumer<HostCall> requiring(String name, String authority) {
    return call -> {
      if (!call.hasAuthority(authority)) {
        throw new Denial("Access is denied: " + name + " needs the authority " + authority + ".");
      }
    };
  }

  private static List<Consumer<HostCall>> annotationChecks(Draft draft, boolean callsHaveUser) {
    EntrySpec spec = draft.spec;
    Method method = draft.method.method;
    String where =
        spec.name + ": " + method.getDeclaringClass().getSimpleName() + "." + method.getName();
    if (ContainerProxies.isSharedConversation(spec.target)) {
      draft.problems.add(
          where
              + " belongs to a @Stateful bean, whose one instance all callers would share. Call a"
              + " @Stateless bean, or make this one @RequestScoped and inject it with @Inject.");
    }
    if (draft.guards.missesTransaction()) {
      Log.MAIN.warn(
          where
              + " is @Transactional, but the object is not a proxy. Unless AspectJ weaves it, it"
              + " runs without a transaction. Pass the bean from the application's context.");
    }
    String cause =
        Proxies.realClass(spec.target) == spec.target.getClass()
            ? "the object is not a proxy, so nothing would enforce it. Pass the bean from the"
                + " application's context"
            : "no advice of its proxy enforces that. Switch that kind of annotation on";
    String fix =
        callsHaveUser ? "" : ", and give calls a user with runAs(...) or applicationLogin()";
    String unenforced =
        "%s has @%s, but %s%s. If AspectJ or a check of this tool's own enforces it,"
            + " add enforcedElsewhere(%2$s.class).";
    String needsUser =
        where + " has @RolesAllowed, but calls have no user. Add runAs(...) or applicationLogin().";
    return draft.guards.enforce(
        callsHaveUser,
        spec.authorities,
        spec.enforcedElsewhere,
        guard ->
            draft.problems.add(
                guard.equals("RolesAllowed")
                        && !callsHaveUser
                        && ContainerProxies.isCdi(spec.target)
                    ? needsUser
                    : String.format(unenforced, where, guard, cause, fix)));
  }

  private static void checkController(Draft draft, Class<?> controller) {
    EntrySpec spec = draft.spec;
    if (controller == null) {
      return;
    }
    boolean guarded =
        !spec.authorities.isEmpty() || spec.policy.has("scopes") || !spec.callerChecks.isEmpty();
    if (!guarded && !spec.bypassesWebGuards) {
      draft.problems.add(
          String.format(
              "%s calls the controller %s directly, past the URL rules, interceptors and binders"
                  + " that guard it. Add requiresAuthority(...), a check or a scope, or acknowledge it"
                  + " with bypassWebGuards().",
              spec.name, controller.getSimpleName()));
    }
    List<String> binders = Controllers.binders(controller);
    if (!binders.isEmpty()) {
      Log.MAIN.info(spec.name + " bypasses " + String.join(", ", binders) + ".");
    }
  }
}
