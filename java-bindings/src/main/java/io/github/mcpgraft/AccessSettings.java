package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.safety.Section;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Who may call. Where a method takes callers' names, {@code alice} means that name from any
 * authenticator, and {@code key:alice}, {@code oauth:alice} or {@code host:alice} from that one.
 * {@code *} means every caller but {@code anonymous}, and {@code oauth:*} all from one.
 *
 * @param <B> the builder
 */
public abstract class AccessSettings<B extends AccessSettings<B>> extends ServerSettings<B> {
  final Section guard = new Section(registration.settings("guard"), registration::problem);

  private final List<Authenticator> authenticators = new ArrayList<>();

  AccessSettings() {}

  /** Admits the holder of a key under this name. A name may have several keys. */
  public B apiKey(String name, String key) {
    return apiKey(name, key, new String[0]);
  }

  /** Admits the holder of a key under this name, with these scopes. */
  public B apiKey(String name, String key, String... scopes) {
    Map<String, Object> entry =
        Json.object("name", name == null ? "" : name, "key", key == null ? "" : key);
    new Section(entry, registration::problem).texts("apiKey", "scopes", scopes);
    guard.add("keys", entry);
    return self();
  }

  /**
   * Admits the holders of the keys whose hashes a file lists. A change takes effect within a
   * second:
   *
   * <pre>
   * {"version": 1, "keys": [{"name": "alice", "sha256": "...", "scopes": [], "expires": "2030-01-31"}]}
   * </pre>
   */
  public B apiKeyFile(Path file) {
    guard.text("apiKeyFile", "keyFile", file);
    return self();
  }

  /** Admits the keys in an environment variable that holds the text of an {@link #apiKeyFile}. */
  public B apiKeysFromEnvironment(String variable) {
    String origin = "the environment variable " + variable;
    guard
        .section("keySets")
        .text("apiKeysFromEnvironment(\"" + variable + "\")", origin, System.getenv(variable));
    return self();
  }

  /** Refuses keys sent as {@code ?api_key=} or {@code ?apiKey=}, where proxies log them. */
  public B noKeysInQuery() {
    guard.put("noKeysInQuery", true);
    return self();
  }

  /** Admits requests that carry no credentials, as the caller {@code anonymous}. */
  public B allowAnonymous() {
    guard.put("allowAnonymous", true);
    return self();
  }

  /** Adds a way of the application's own to recognise callers. They are asked in order. */
  public B authenticator(Authenticator authenticator) {
    checkOpen();
    if (authenticators.isEmpty()) {
      guard.put(
          "authenticator", registration.add(call -> new Authentication(call).run(authenticators)));
    }
    authenticators.add(authenticator);
    return self();
  }

  /**
   * Admits the holders of JWT access tokens from this issuer, written exactly as in its tokens. It
   * needs {@link #publicUrl}, which is the audience that tokens must name.
   */
  public B oauth(String issuer) {
    guard.section("oauth").text("oauth", "issuer", issuer);
    return self();
  }

  /** Where the issuer's keys are, if it publishes no metadata or is reached by another name. */
  public B oauthJwksUrl(String url) {
    guard.section("oauth").text("oauthJwksUrl", "jwksUrl", url);
    return self();
  }

  /** The audience that tokens must name, for an issuer that does not use the public URL. */
  public B oauthAudience(String audience) {
    guard.section("oauth").text("oauthAudience", "audience", audience);
    return self();
  }

  /** The claim that names the caller; {@code sub} unless set. Choose one that users cannot edit. */
  public B oauthNameClaim(String claim) {
    guard.section("oauth").text("oauthNameClaim", "nameClaim", claim);
    return self();
  }

  /** The scopes that clients ask for at first; unless set, all that some tool needs. */
  public B oauthSignInScopes(String... scopes) {
    guard.section("oauth").texts("oauthSignInScopes", "signInScopes", scopes);
    return self();
  }

  /** Trusts the authorities in this PEM file, in place of the public ones, for the issuer. */
  public B oauthTrust(Path authorities) {
    guard.section("oauth").text("oauthTrust", "trustedCertificates", authorities);
    return self();
  }

  /** Gives every holder of {@code scope} the narrower scopes too. */
  public B scopeImplies(String scope, String... narrower) {
    if (guard.given("scopeImplies", scope)) {
      guard.section("impliedScopes").texts("scopeImplies", scope, narrower);
    }
    return self();
  }

  /** Lets these callers use the tools that have no scope of their own and are not read-only. */
  public B allowWrites(String... callers) {
    return allow("allowWrites", "writers", callers);
  }

  final B allow(String method, String key, String... callers) {
    guard.texts(method, key, callers);
    if (callers != null && callers.length == 0) {
      registration.problem(method + " was given no caller. Name one, or remove it.");
    }
    for (String caller : callers == null ? new String[0] : callers) {
      if (caller != null && caller.contains("*") && !caller.matches("((key|oauth|host):)?\\*")) {
        registration.problem(
            method
                + " takes names, \"*\" or \"oauth:*\", but no pattern such as \""
                + caller
                + "\".");
      }
    }
    return self();
  }

  /** Starts with every tool off that is not declared read-only; see {@link Controls#readOnly}. */
  public B readOnlyMode() {
    guard.put("readOnly", true);
    return self();
  }

  /** The endpoint's URL as clients write it, such as {@code https://shop.example.com/mcp}. */
  public B publicUrl(String url) {
    guard.text("publicUrl", "publicUrl", url);
    return self();
  }

  /** What a proxy puts in front of this server's paths, if {@link #publicUrl} is not set. */
  public B publicPrefix(String prefix) {
    guard.text("publicPrefix", "publicPrefix", prefix);
    return self();
  }

  /**
   * Accepts only these names in {@code Host}, on any port, besides {@code localhost}, IP addresses
   * and the public URL's. {@code *.example.com} stands for its subdomains.
   */
  public B allowHosts(String... names) {
    guard.texts("allowHosts", "hosts", names);
    return self();
  }

  /** Lets web pages of these origins call, such as {@code https://chat.example.com}. */
  public B allowOrigins(String... origins) {
    guard.texts("allowOrigins", "origins", origins);
    return self();
  }
}
