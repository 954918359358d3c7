package io.github.mcpgraft.internal.model;

import javax.naming.InitialContext;
import javax.naming.NamingException;

/** The names of a Java EE server, as the current thread's component sees them. */
public final class Jndi {
  private Jndi() {}

  /** Null if nothing has this name. */
  public static Object find(String name) {
    try {
      return InitialContext.doLookup(name);
    } catch (NamingException absent) {
      return null;
    }
  }

  /** Throws a {@link Misuse} with the server's reason if nothing has this name. */
  public static Object get(String name) {
    try {
      return InitialContext.doLookup(name);
    } catch (NamingException absent) {
      throw new Misuse("the JNDI name %s cannot be looked up: %s", name, absent.getMessage());
    }
  }
}
