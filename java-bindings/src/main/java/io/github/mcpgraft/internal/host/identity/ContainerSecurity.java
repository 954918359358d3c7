package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Reflect;
import java.security.Principal;

/** Where a Java EE server keeps a thread's user. An "identity" is the server's own object. */
public interface ContainerSecurity {
  /** That of the current thread's application; null unless the server is one that we know. */
  static ContainerSecurity find() {
    Class<?> elytron = HostClasses.find("org.wildfly.security.auth.server.SecurityDomain");
    Object domain =
        elytron == null ? null : Reflect.invoke(Reflect.method(elytron, "getCurrent"), null);
    if (domain != null) {
      return new WildFlySecurity(domain);
    }
    Class<?> payara = HostClasses.find("com.sun.enterprise.security.SecurityContext");
    return payara == null ? null : new PayaraSecurity(payara);
  }

  /** The current thread's identity. */
  Object current();

  /** The identity of a caller who has not signed in. */
  Object nobody();

  Principal principalOf(Object identity);

  /** Makes an identity the thread's, until the result is closed. */
  AutoCloseable enter(Object identity);

  /** Has the thread's request show an identity, or nobody for null, until the result is closed. */
  default AutoCloseable showOnRequest(Object identity) throws ReflectiveOperationException {
    return () -> {};
  }
}
