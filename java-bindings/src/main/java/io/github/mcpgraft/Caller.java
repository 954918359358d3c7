package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Who is calling: an authenticator and a name. */
public final class Caller {
  private final String authenticator;
  private final String name;
  private final Set<String> scopes;
  private final Map<String, Object> attributes;

  /** A caller with these scopes, for an {@link Authenticator} to return. */
  public Caller(String name, Collection<String> scopes) {
    this("host", name, scopes, Collections.emptyMap());
  }

  private Caller(
      String authenticator,
      String name,
      Collection<String> scopes,
      Map<String, Object> attributes) {
    this.authenticator = authenticator;
    this.name = Objects.requireNonNull(name, "name");
    this.scopes = Collections.unmodifiableSet(new LinkedHashSet<>(scopes));
    this.attributes = attributes;
  }

  static Caller fromJson(Map<String, Object> json) {
    return new Caller(
        (String) json.get("authenticator"),
        (String) json.get("name"),
        Json.asList(json.get("scopes")),
        Json.asObject(json.get("attributes")));
  }

  Map<String, Object> toJson() {
    return Json.object("name", name, "scopes", scopes, "attributes", attributes);
  }

  /** The key's name, the token's subject, {@code anonymous} or {@code stdio}. */
  public String name() {
    return name;
  }

  /**
   * What vouched for the name: {@code key}, {@code oauth}, {@code host} (an {@link Authenticator}),
   * {@code anonymous} or {@code stdio}.
   */
  public String authenticator() {
    return authenticator;
  }

  /** What the caller has been granted, with the scopes that those imply. */
  public Set<String> scopes() {
    return scopes;
  }

  /** A token's claim (as JSON unless it is a string), or what an authenticator added; or null. */
  public String attribute(String key) {
    return (String) attributes.get(key);
  }

  /** A copy that carries a value from an authenticator to the call. It is never logged. */
  public Caller withAttribute(String key, String value) {
    Map<String, Object> more = new HashMap<>(attributes);
    more.putAll(Json.object(key, value));
    return new Caller(authenticator, name, scopes, more);
  }

  @Override
  public String toString() {
    return authenticator + ":" + name;
  }
}
