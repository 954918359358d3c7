package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Misuse;
import java.security.Principal;
import java.util.function.Function;

/** An application's Elytron security domain, in WildFly. */
public final class WildFlySecurity implements ContainerSecurity {
  private final Methods methods = new Methods();
  private final WildFlyRequestUser requestUser = new WildFlyRequestUser();
  private final Object domain;

  WildFlySecurity(Object domain) {
    this.domain = domain;
  }

  /** Finds the users of the current thread's application by name. */
  public static Function<String, HostUser> users() {
    ContainerSecurity security = ContainerSecurity.find();
    if (!(security instanceof WildFlySecurity)) {
      throw new Misuse(
          "only WildFly, with an Elytron security domain, can run a key as one of the container's"
              + " users. Here choose applicationLogin(), and protect the path with a"
              + " security-constraint.");
    }
    return ((WildFlySecurity) security)::user;
  }

  /** All of a login but the password: the realm must have the name, and let it sign in. */
  private HostUser user(String name) {
    Object login = methods.call(domain, "createNewAuthenticationContext");
    try {
      methods.call(login, "setAuthenticationName", name);
      boolean admitted =
          (Boolean) methods.call(login, "exists") && (Boolean) methods.call(login, "authorize");
      if (!admitted) {
        return null;
      }
      Object identity = methods.call(login, "getAuthorizedIdentity");
      methods.call(login, "succeed");
      return new User(identity);
    } finally {
      methods.call(login, "close");
    }
  }

  @Override
  public Object current() {
    return methods.call(domain, "getCurrentSecurityIdentity");
  }

  @Override
  public Object nobody() {
    return methods.call(domain, "getAnonymousSecurityIdentity");
  }

  @Override
  public Principal principalOf(Object identity) {
    return (Principal) methods.call(identity, "getPrincipal");
  }

  /** The two halves of {@code SecurityIdentity.runAs}, which itself takes only a callback. */
  @Override
  public AutoCloseable enter(Object identity) {
    Object own = methods.call(identity, "getSecurityDomain");
    Object inOtherDomains = methods.call(identity, "establishIdentities");
    Object before = methods.call(own, "getAndSetCurrentSecurityIdentity", identity);
    return () -> {
      methods.call(own, "setCurrentSecurityIdentity", before);
      methods.call(identity, "restoreIdentities", inOtherDomains);
    };
  }

  @Override
  public AutoCloseable showOnRequest(Object identity) throws ReflectiveOperationException {
    return requestUser.show(identity);
  }

  /** A user of the domain. */
  public final class User implements HostUser {
    /** Its {@code SecurityIdentity}. */
    public final Object identity;

    User(Object identity) {
      this.identity = identity;
    }

    AutoCloseable showOnRequest() throws ReflectiveOperationException {
      return requestUser.show(identity);
    }

    @Override
    public Principal principal() {
      return principalOf(identity);
    }

    @Override
    public boolean hasAuthority(String role) {
      return (Boolean) methods.call(methods.call(identity, "getRoles"), "contains", role);
    }

    @Override
    public AutoCloseable enter() {
      return WildFlySecurity.this.enter(identity);
    }
  }
}
