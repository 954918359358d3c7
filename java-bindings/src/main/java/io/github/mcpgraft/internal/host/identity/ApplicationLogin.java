package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.Authenticator;
import io.github.mcpgraft.Caller;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.HostClasses;
import java.security.Principal;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Admits the users whom the application's filters have signed in, and runs their calls as them. */
public final class ApplicationLogin implements Authenticator, AroundCall {
  private static final String TICKET = "login-ticket";

  private final Function<Object, String> names;
  private final List<SecurityFramework> frameworks = SecurityFramework.present();
  private final boolean hasEjb = HostClasses.hasEjb();
  private final LoginTickets tickets = new LoginTickets();

  /** {@code names} gives the caller's name for a principal; null takes the framework's name. */
  public ApplicationLogin(Function<Object, String> names) {
    this.names = names;
    frameworks.removeIf(framework -> !framework.isLinked());
  }

  /**
   * A framework names a principal of the application's own class by its {@code toString()}, which
   * may hold a password; and a getter that we guessed might be a display name that two users share.
   */
  private String nameOf(Login login) {
    Object principal = login.principal;
    if (names != null) {
      return names.apply(principal);
    }
    String name = login.onRequest.principal().getName();
    if (principal instanceof CharSequence
        || principal instanceof Number
        || principal instanceof Principal
        || (frameworks.contains(SecurityFramework.SPRING)
            && SpringSecurityUser.isUserDetails(principal))
        || !name.equals(String.valueOf(principal))) {
      return name;
    }
    throw new IllegalStateException(
        String.format(
            "The application's principal is a %1$s, whose unique name is not known. Name its getter,"
                + " as in applicationLogin(%1$s.class, %1$s::getLoginName).",
            principal.getClass().getSimpleName()));
  }

  @Override
  public Caller authenticate(Request request) {
    Login login = current(request.hostObject(ContainerRequest.class));
    if (login == null) {
      return null;
    }
    String name = nameOf(login);
    return new Caller(name, Collections.emptySet())
        .withAttribute(TICKET, tickets.issue(login, name));
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    HostCall call = HostCall.of(invocation);
    String caller = invocation.callerName();
    Login login = current(ContainerRequest.of(call.call.exchange()));
    HostUser user;
    if (login != null) {
      user = caller.equals(nameOf(login)) ? login.onRequest : null;
      call.call.attach(Login.class, login);
    } else {
      user = offRequest(call, caller);
    }
    if (user == null) {
      throw new Denial(
          "The caller \""
              + caller
              + "\" is not signed in to the application. Sign in and connect again.");
    }
    call.proceedAs(user, invocation);
  }

  /** A stage's second step, a task and an HTTP+SSE call may all run away from their request. */
  private HostUser offRequest(HostCall call, String caller) {
    Login login = call.call.attached(Login.class);
    if (login == null) {
      login = tickets.redeem(call.call.context().caller().attribute(TICKET), caller);
      if (hasEjb && login != null && login.elsewhere instanceof ContainerUser) {
        throw new Denial(
            "The call was not run: the container knows its user only on the request's own thread,"
                + " so an EJB would run as \"anonymous\". Call it directly over Streamable HTTP, and"
                + " not as a task; the server can see to that with noTask().");
      }
      call.call.attach(Login.class, login);
    }
    return login == null ? null : login.elsewhere;
  }

  /** The request's own principal shows that a filter ran for it; a thread-local may be stale. */
  private Login current(ContainerRequest request) {
    Principal principal = request == null ? null : request.principal();
    if (principal == null) {
      return null;
    }
    for (SecurityFramework framework : frameworks) {
      Login login = framework.loginOf(principal);
      if (login != null) {
        return login;
      }
    }
    HostUser user = new ContainerUser(principal, request);
    return new Login(principal, user, user);
  }

  /** A user of the container's own realm, whose roles can be asked only on the request's thread. */
  private static final class ContainerUser implements HostUser {
    private final Principal principal;
    private final ContainerRequest request;

    ContainerUser(Principal principal, ContainerRequest request) {
      this.principal = principal;
      this.request = request;
    }

    @Override
    public Principal principal() {
      return principal;
    }

    @Override
    public boolean hasAuthority(String role) {
      return request.hasRole(role);
    }

    @Override
    public AutoCloseable enter() {
      return () -> {};
    }
  }
}
