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
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Admits the users whom the application's filters have signed in, and runs their calls as them. */
public final class ApplicationLogin implements Authenticator, AroundCall {
  private static final String TICKET = "login-ticket";

  /** The roles that tools ask about, which a container tells only on the request's thread. */
  public final Set<String> roles = new CopyOnWriteArraySet<>();

  private final Function<Object, String> names;
  private final ContainerSecurity container = ContainerSecurity.find();
  private final List<SecurityFramework> frameworks = SecurityFramework.present();
  private final boolean hasEjb = HostClasses.hasEjb();
  private final SaToken saToken =
      frameworks.contains(SecurityFramework.SA_TOKEN) ? new SaToken() : null;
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
    boolean isOnRequest = login != null;
    login = isOnRequest ? login : offRequest(call, caller);
    if (login == null || (isOnRequest && !caller.equals(nameOf(login)))) {
      throw new Denial(
          "The caller \""
              + caller
              + "\" is not signed in to the application. Sign in and connect again.");
    }
    call.call.attach(Login.class, login);
    boolean enters = !isOnRequest && login.inContainer != null;
    try (AutoCloseable entered = enters ? container.enter(login.inContainer) : null) {
      call.proceedAs(isOnRequest ? login.onRequest : login.elsewhere, invocation);
    }
  }

  /** False for a container's user away from its request, unless the login has kept the roles. */
  public static boolean knowsRoles(HostCall call) {
    return !(call.user() instanceof ContainerUser)
        || ContainerRequest.of(call.call.exchange()) != null
        || call.call.attached(Login.class).inContainer != null;
  }

  /** A stage's second step, a task and an HTTP+SSE call may all run away from their request. */
  private Login offRequest(HostCall call, String caller) {
    Login login = call.call.attached(Login.class);
    if (login == null) {
      login = tickets.redeem(call.call.context().caller().attribute(TICKET), caller);
      if (hasEjb
          && login != null
          && login.inContainer == null
          && login.elsewhere instanceof ContainerUser) {
        throw new Denial(
            "The call was not run: the container knows its user only on the request's own thread,"
                + " so an EJB would run as \"anonymous\". Call it directly over Streamable HTTP, and"
                + " not as a task; the server can see to that with noTask().");
      }
    }
    return login;
  }

  /** The request's own principal shows that a filter ran for it; a thread-local may be stale. */
  private Login current(ContainerRequest request) {
    Principal principal = request == null ? null : request.principal();
    if (principal == null) {
      return request == null || saToken == null ? null : saToken.loginOn(request);
    }
    Object identity = container == null ? null : container.current();
    Principal known = identity == null ? null : container.principalOf(identity);
    boolean isKnown = known != null && Objects.equals(known.getName(), principal.getName());
    Login login = loginOf(principal, request, isKnown);
    login.inContainer = isKnown ? identity : null;
    return login;
  }

  private Login loginOf(Principal principal, ContainerRequest request, boolean keepsRoles) {
    for (SecurityFramework framework : frameworks) {
      Login login = framework.loginOf(principal);
      if (login != null) {
        return login;
      }
    }
    HostUser user = new ContainerUser(principal, request::hasRole);
    if (!keepsRoles) {
      return new Login(principal, user, user);
    }
    Set<String> held = roles.stream().filter(request::hasRole).collect(Collectors.toSet());
    return new Login(principal, user, new ContainerUser(principal, held::contains));
  }

  /** A user of the container's own realm. */
  private static final class ContainerUser implements HostUser {
    private final Principal principal;
    private final Predicate<String> roles;

    ContainerUser(Principal principal, Predicate<String> roles) {
      this.principal = principal;
      this.roles = roles;
    }

    @Override
    public Principal principal() {
      return principal;
    }

    @Override
    public boolean hasAuthority(String role) {
      return roles.test(role);
    }

    @Override
    public AutoCloseable enter() {
      return () -> {};
    }
  }
}
