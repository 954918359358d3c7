package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.CallInvocation;
import java.security.Principal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the host's code sees of one call: its user, and stand-ins for the web layer's objects. */
public final class HostCall {
  public final Call call;

  private final Map<Class<?>, Object> parts = new LinkedHashMap<>();
  private HostUser user;
  private boolean sessionHidden;
  private boolean authorised;
  private boolean committed;
  private boolean rolledBack;

  private HostCall(Call call) {
    this.call = call;
  }

  /** The state of this call, made on first use. */
  public static HostCall of(Call call) {
    HostCall state = call.attached(HostCall.class);
    if (state == null) {
      state = new HostCall(call);
      call.attach(HostCall.class, state);
    }
    return state;
  }

  /** The state of the call that a hook surrounds. */
  public static HostCall of(AroundCall.Invocation invocation) {
    return of(callOf(invocation));
  }

  public static Call callOf(AroundCall.Invocation invocation) {
    return ((CallInvocation) invocation).call();
  }

  /** What to add to a failure's words, which may say that the method ran. */
  public static String rollbackNote(Call call) {
    HostCall state = call.attached(HostCall.class);
    return state != null && state.rolledBack
        ? " The call's database transaction was rolled back."
        : "";
  }

  /** Makes these checks, unless the call has passed them and come back to render a stage. */
  public void authorise(List<Consumer<HostCall>> checks) {
    if (!authorised) {
      checks.forEach(check -> check.accept(this));
      authorised = true;
    }
  }

  void noteRollback() {
    rolledBack = !committed;
  }

  /** A stage fails in a later transaction than the one that held its writes. */
  void noteCommit() {
    committed = true;
  }

  /** The user as whom the call runs, or null. */
  public HostUser user() {
    return user;
  }

  /** Whether the call's user holds this authority. */
  public boolean hasAuthority(String authority) {
    return user.hasAuthority(authority);
  }

  public void proceedAs(HostUser user, AroundCall.Invocation invocation) throws Throwable {
    this.user = user;
    try (AutoCloseable entered = user.enter()) {
      invocation.proceed();
    }
  }

  /** The call's user, else whoever is signed in on its request; null for nobody. */
  public Principal principal() {
    if (user != null) {
      return user.principal();
    }
    ContainerRequest request = sessionHidden ? null : ContainerRequest.of(call.exchange());
    return request == null ? null : request.principal();
  }

  public void hideSession() {
    sessionHidden = true;
  }

  public boolean isSessionHidden() {
    return sessionHidden;
  }

  /** Throws if the method has reported a failure through one of its arguments. */
  public void checkOutcomes() {
    for (Object part : parts.values()) {
      if (part instanceof Outcome) {
        ((Outcome) part).check();
      }
    }
  }

  /** The call's one object of this kind, or null if nothing has asked for it. */
  public <T> T existing(Class<T> kind) {
    return kind.cast(parts.get(kind));
  }

  /** The call's one object of this kind. */
  public <T> T part(Class<T> kind, Supplier<T> maker) {
    T part = existing(kind);
    if (part == null) {
      part = maker.get();
      parts.put(kind, part);
    }
    return part;
  }
}
