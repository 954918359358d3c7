package io.github.mcpgraft;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** Who is calling. */
public final class Caller {
  private final String name;
  private final Set<String> scopes;

  /** A caller with these scopes. */
  public Caller(String name, Collection<String> scopes) {
    this.name = name;
    this.scopes = Collections.unmodifiableSet(new LinkedHashSet<>(scopes));
  }

  /** The key's name, the token's subject, {@code anonymous} or {@code stdio}. */
  public String name() {
    return name;
  }

  /** What the caller has been granted. */
  public Set<String> scopes() {
    return scopes;
  }
}
