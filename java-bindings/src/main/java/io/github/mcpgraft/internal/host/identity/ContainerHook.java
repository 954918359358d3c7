package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.Cdi;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Jndi;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.concurrent.Executor;

/**
 * Makes any thread fit to call EJBs and CDI beans: it gets the application's JNDI names and a
 * request scope. A failure loses the container's wrappers.
 */
public final class ContainerHook implements AroundCall {
  private static final String[] REFUSALS = {
    "javax.ejb.EJBAccessException", "jakarta.ejb.EJBAccessException",
    "javax.ejb.AccessLocalException", "jakarta.ejb.AccessLocalException"
  };

  private final ContainerSecurity security = ContainerSecurity.find();
  private final Executor component = component();
  private final Cdi cdi = Cdi.find();
  private final boolean hidesRequestUser;

  private ContainerHook(boolean hidesRequestUser) {
    this.hidesRequestUser = hidesRequestUser && security != null;
  }

  /** The hook for the current thread's application; null where there is no EJB. */
  public static AroundCall of(AroundCall identity) {
    // The request may carry the cookies of some other user than the caller.
    return HostClasses.hasEjb() ? new ContainerHook(identity instanceof RunAs) : null;
  }

  /** Runs a step at once, on any thread, as a part of the current thread's component. */
  public static Executor component() {
    Executor direct = Runnable::run;
    ContainerSecurity security = ContainerSecurity.find();
    Object service = security == null ? null : Jndi.find("java:comp/DefaultContextService");
    if (service == null) {
      return direct;
    }
    // It would also keep the user, as of the request that starts a lazy servlet.
    try (AutoCloseable entered = security.enter(security.nobody())) {
      return (Executor)
          new Methods().call(service, "createContextualProxy", direct, Executor.class);
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    }
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    Throwable[] failure = {null};
    if (ContainerRequest.of(HostCall.callOf(invocation).exchange()) != null) {
      failure[0] = attempt(invocation, false);
    } else {
      component.execute(() -> failure[0] = attempt(invocation, true));
    }
    if (failure[0] != null) {
      throw unwrapped(invocation.name(), failure[0]);
    }
  }

  private Throwable attempt(Invocation invocation, boolean needsScope) {
    try (AutoCloseable user = hidesRequestUser ? security.enter(security.nobody()) : null;
        AutoCloseable shown = hidesRequestUser ? security.showOnRequest(null) : null;
        AutoCloseable scope = needsScope && cdi != null ? cdi.openRequestScope() : null) {
      invocation.proceed();
      return null;
    } catch (Throwable failure) {
      return failure;
    }
  }

  private static Throwable unwrapped(String name, Throwable failure) {
    Throwable inner = failure;
    while (Reflect.is(inner.getClass(), "javax.ejb.EJBException", "jakarta.ejb.EJBException")) {
      if (Reflect.is(inner.getClass(), REFUSALS)) {
        return new Denial("Access is denied: " + name + " needs a role that the caller lacks.");
      } else if (inner.getCause() == null) {
        break;
      }
      inner = inner.getCause();
    }
    return inner;
  }
}
