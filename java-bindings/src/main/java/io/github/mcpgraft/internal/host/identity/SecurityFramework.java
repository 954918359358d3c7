package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.model.HostClasses;
import java.security.Principal;
import java.util.ArrayList;
import java.util.List;

/** The security frameworks that we know. Their classes are touched only where they are present. */
public enum SecurityFramework {
  /** Spring Security. */
  SPRING("Spring Security", "org.springframework.security.core.context.SecurityContextHolder"),
  /** Apache Shiro. */
  SHIRO("Shiro", "org.apache.shiro.SecurityUtils"),
  /** Sa-Token. */
  SA_TOKEN("Sa-Token", SaToken.PACKAGE + "SaManager");

  /** Why no call can be run as a user under Spring Security's global strategy. */
  public static final String SHARED_USER =
      "Spring Security's MODE_GLOBAL has one user for the whole JVM, so calls would run as each"
          + " other's users. Use MODE_THREADLOCAL, or noHostIdentity().";

  private final String title;
  private final String marker;

  SecurityFramework(String title, String marker) {
    this.title = title;
    this.marker = marker;
  }

  /** Those that the application has. */
  public static List<SecurityFramework> present() {
    List<SecurityFramework> present = new ArrayList<>();
    for (SecurityFramework framework : values()) {
      if (HostClasses.find(framework.marker) != null) {
        present.add(framework);
      }
    }
    return present;
  }

  /** False where this jar is in a parent class loader of the framework's. */
  public boolean isLinked() {
    // Sa-Token is reached by reflection alone.
    return this == SA_TOKEN || HostClasses.linked(marker) != null;
  }

  /** Whether the current user is one for all threads. */
  public boolean sharesOneUser() {
    return this == SPRING && isLinked() && SpringSecurityUser.isGlobal();
  }

  /**
   * A hook that keeps a thread's stale user out of a call, and the call's user out of the thread.
   */
  public AroundCall fence() {
    if (this == SA_TOKEN) {
      return new SaToken().fence();
    }
    return this == SPRING ? SpringSecurityUser.fence() : ShiroUser.fence();
  }

  /** The login behind a request's principal, or null if it is not this framework's. */
  Login loginOf(Principal principal) {
    if (this == SA_TOKEN) {
      return null;
    }
    return this == SPRING ? SpringSecurityUser.loginOf(principal) : ShiroUser.currentLogin();
  }

  @Override
  public String toString() {
    return title;
  }
}
