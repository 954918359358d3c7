package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.Caller;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Interruptible;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.JpaSessionHook;
import io.github.mcpgraft.internal.host.JtaHook;
import io.github.mcpgraft.internal.host.identity.ContainerHook;
import io.github.mcpgraft.internal.host.identity.SecurityFramework;
import io.github.mcpgraft.internal.host.web.RequestContextHook;
import io.github.mcpgraft.internal.host.web.WebProcedure;
import io.github.mcpgraft.internal.model.Controllers;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.observe.LoggingContext;
import io.github.mcpgraft.internal.render.ResultCheck;
import io.github.mcpgraft.internal.runtime.HookedProcedure;
import io.github.mcpgraft.internal.runtime.StageTimeouts;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.ServerSpec;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The order of everything around a call. By the time that a call reaches Java, the engine has
 * admitted its caller, asked {@link #callerCheck}, checked its arguments, had it confirmed and
 * given it a permit, and the runtime has fenced the thread's thread-locals. It then passes through
 * the list in {@link #hooks} and the one in {@link #aroundMethod}, and comes back the same way.
 */
final class CallChain {
  /** How PageHelper 5 and 6, and PageHelper 4, forget a thread's page. */
  private static final String[][] PAGE_CLEARERS = {
    {"com.github.pagehelper.page.PageMethod", "clearPage"},
    {"com.github.pagehelper.SqlUtil", "clearLocalPage"}
  };

  private final ServerSpec server;
  private final StageTimeouts stages;
  private final AroundCall pageFence = pageFence();
  private final List<AroundCall> userFences = new ArrayList<>();
  private final AroundCall springRequest;
  private final AroundCall container;
  private final AroundCall loggingContext = LoggingContext.ofHost().orElse(null);

  /** Runs the call as one of the host's users; null if calls have none. */
  final AroundCall identity;

  CallChain(
      ServerSpec server,
      List<SecurityFramework> frameworks,
      AroundCall identity,
      StageTimeouts stages) {
    this.server = server;
    this.identity = identity;
    this.stages = stages;
    container = ContainerHook.of(identity);
    frameworks.stream()
        .filter(framework -> framework.isLinked() && !framework.sharesOneUser())
        .forEach(framework -> userFences.add(framework.fence()));
    String servletPackage = HostClasses.springServletPackage();
    springRequest = servletPackage == null ? null : new RequestContextHook(servletPackage);
  }

  /** A procedure inside its hooks. */
  Operation hooked(
      EntrySpec entry, boolean readOnly, List<Consumer<HostCall>> checks, Procedure procedure) {
    return new HookedProcedure(entry, readOnly, procedure, hooks(entry, checks), stages);
  }

  /** The hooks, outermost first. Those for a library that the host lacks are left out. */
  List<AroundCall> hooks(EntrySpec entry, List<Consumer<HostCall>> checks) {
    int split = server.hooksBeforeIdentity;
    List<AroundCall> hooks = new ArrayList<>();
    hooks.add(container); // Give the thread what EJBs and CDI beans need.
    hooks.add(pageFence); // Clear PageHelper's page.
    hooks.add(springRequest); // Bind a request for RequestContextHolder.
    hooks.addAll(userFences); // Hide any user that the thread has.
    hooks.add(loggingContext); // Fill the MDC.
    hooks.addAll(server.hooks.subList(0, split)); // The server's hooks that need no user.
    hooks.add(identity); // runAs or applicationLogin.
    hooks.addAll(server.hooks.subList(split, server.hooks.size())); // Those added after it.
    hooks.add(checks.isEmpty() ? null : authorising(checks)); // Authorities, guard annotations.
    hooks.addAll(entry.hooks); // The entry's own hooks.
    hooks.removeIf(Objects::isNull);
    // An endpoint's handler opens its own session, and would wait for the connection that ours
    // holds.
    hooks.removeIf(
        hook ->
            entry.endpoint() != null
                && (hook instanceof JpaSessionHook || hook instanceof JtaHook));
    return hooks;
  }

  /** The steps inside the hooks, innermost first. The body binds, calls the method and renders. */
  @SuppressWarnings("unchecked")
  static Procedure aroundMethod(Draft draft, Procedure body) {
    Procedure steps = new ProtocolProcedure(body, draft.definition.containsKey("outputModel"));
    for (Map.Entry<Class<?>, BiPredicate<Caller, ?>> check : draft.spec.resultChecks) {
      steps =
          new ResultCheck<>(
              steps,
              (Class<Object>) check.getKey(),
              (BiPredicate<Caller, Object>) check.getValue());
    }
    steps = draft.spec.interruptible ? new Interruptible(steps) : steps;
    if (!isInWebLayer(draft)) {
      return steps;
    }
    boolean rendersView =
        Controllers.rendersView(Controllers.classOf(draft.spec.target), draft.method.method);
    return new WebProcedure(steps, rendersView, draft.givesFiles ? draft.spec.name : null);
  }

  /** What {@code allowIf} asks, for every list and call, outside all hooks. */
  static Operation callerCheck(List<Predicate<Caller>> checks) {
    return call -> {
      Caller caller = ApiAccess.get().caller(Json.asObject(call.inputJson()));
      call.replyJson(Call.ReplyKind.JSON, checks.stream().allMatch(check -> check.test(caller)));
    };
  }

  /** A page that no query has consumed cuts short the thread's next one, ours or the host's. */
  private static AroundCall pageFence() {
    for (String[] clearer : PAGE_CLEARERS) {
      Class<?> type = HostClasses.find(clearer[0]);
      Method clearPage = type == null ? null : Reflect.method(type, clearer[1]);
      if (clearPage != null) {
        return invocation -> {
          Reflect.invoke(clearPage, null);
          try {
            invocation.proceed();
          } finally {
            Reflect.invoke(clearPage, null);
          }
        };
      }
    }
    return null;
  }

  private static AroundCall authorising(List<Consumer<HostCall>> checks) {
    return invocation -> {
      HostCall.of(invocation).authorise(checks);
      invocation.proceed();
    };
  }

  /** Whether it is a method whose answer may be in its model, its response or its errors. */
  static boolean isInWebLayer(Draft draft) {
    return draft.method != null
        && (Controllers.classOf(draft.spec.target) != null
            || Arrays.stream(draft.method.method.getParameterTypes())
                .anyMatch(
                    type ->
                        type == OutputStream.class || type.getName().endsWith("ServletResponse")));
  }
}
