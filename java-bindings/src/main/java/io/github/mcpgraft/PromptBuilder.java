package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.lang.annotation.Annotation;
import java.time.Duration;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Records how one prompt is described and guarded.
 *
 * <pre>{@code
 * builder.prompt("apology",
 *     (arguments, context) -> "Write an apology for order " + arguments.get("orderNo") + ".",
 *     prompt -> prompt.argument("orderNo", "The order that came late."));
 * }</pre>
 */
public final class PromptBuilder {
  private final EntrySpec spec;

  private PromptBuilder(EntrySpec spec) {
    this.spec = spec;
  }

  /** A user's settings, as a function that fills a spec. */
  static Consumer<EntrySpec> recording(Consumer<PromptBuilder> settings) {
    return settings == null ? spec -> {} : spec -> settings.accept(new PromptBuilder(spec));
  }

  /** Adds a required argument to a prompt that a lambda writes. */
  public PromptBuilder argument(String name, String description) {
    return optionalArgument(name, description).record(() -> spec.requiredPromptArguments.add(name));
  }

  /** Adds an argument that the user may leave out, to a prompt that a lambda writes. */
  public PromptBuilder optionalArgument(String name, String description) {
    Object schema = Json.object("type", "string", "description", description);
    return record(() -> spec.promptArguments.put(name, schema));
  }

  /** Suggests values for an argument. Enums and booleans complete by themselves. */
  public PromptBuilder completer(String argument, Completer completer) {
    return record(() -> spec.completers.put(argument, completer));
  }

  /** Says what the prompt is for. */
  public PromptBuilder description(String description) {
    return record(() -> spec.listing.put("description", description));
  }

  /** A name for people. */
  public PromptBuilder title(String title) {
    return record(() -> spec.listing.put("title", title));
  }

  /** Adds a hook around this prompt alone, inside the server's hooks. */
  public PromptBuilder aroundCall(AroundCall hook) {
    return record(() -> spec.addHook(hook));
  }

  /** Opens the prompt only to callers who hold all of these scopes, and to stdio's. */
  public PromptBuilder scopes(String... scopes) {
    return record(() -> spec.addScopes(scopes));
  }

  /**
   * Opens the prompt only to callers who pass this check too. It is asked for every list and call,
   * outside the around-call hooks, and refuses if it throws.
   */
  public PromptBuilder allowIf(Predicate<Caller> check) {
    return record(() -> spec.callerChecks.add(check));
  }

  /**
   * Withholds a result unless it passes, as when an order must be the caller's own. Envelopes are
   * opened, and each row of a list, stream or page must pass; null does. A result of any other type
   * is withheld.
   */
  public <T> PromptBuilder checkResult(Class<T> type, BiPredicate<Caller, ? super T> check) {
    return record(() -> spec.addResultCheck(type, check));
  }

  /** Calls a second to this prompt for each caller, within the server's limit. */
  public PromptBuilder rateLimit(int callsPerSecond) {
    return rateLimit(callsPerSecond, Duration.ofSeconds(1));
  }

  /** Calls in a period to this prompt for each caller, within the server's limit. */
  public PromptBuilder rateLimit(int calls, Duration period) {
    return record(() -> spec.policy.rate(calls, period));
  }

  /** How many calls to this prompt run at once. Four times as many, and at least 16, may wait. */
  public PromptBuilder maxConcurrent(int calls) {
    return record(() -> spec.policy.number("maxConcurrent", "maxConcurrent", calls, 1));
  }

  /** How many calls may wait for this prompt; 0 refuses at once. */
  public PromptBuilder maxQueued(int calls) {
    return record(() -> spec.policy.number("maxQueued", "maxQueued", calls, 0));
  }

  /** How long a call may take, in place of the server's time limit. */
  public PromptBuilder timeout(Duration timeout) {
    return record(() -> spec.policy.duration("timeout", "timeout", timeout));
  }

  /**
   * Interrupts the method when its deadline passes or its client cancels. Only for code that
   * expects it: an interrupt closes NIO channels, and some JDBC drivers' connections.
   */
  public PromptBuilder interruptible() {
    return record(() -> spec.interruptible = true);
  }

  /**
   * Runs the prompt only for a user who holds this authority of the host's; called again, it needs
   * them all. For Spring Security it is the exact authority, such as {@code ROLE_ADMIN}. For Shiro
   * it is a permission if it has a colon, and otherwise a role.
   */
  public PromptBuilder requiresAuthority(String authority) {
    return record(() -> spec.authorities.add(authority));
  }

  /**
   * Acknowledges that every admitted caller may run this method, although the URL rules,
   * interceptors and binders in front of it do not apply to tools.
   */
  public PromptBuilder bypassWebGuards() {
    return record(() -> spec.bypassesWebGuards = true);
  }

  /**
   * Says that this guard annotation on the method is enforced where registration cannot see it, as
   * by AspectJ weaving or by a check of the prompt's own. Nothing here then enforces it.
   */
  public PromptBuilder enforcedElsewhere(Class<? extends Annotation> guard) {
    return record(() -> spec.enforcedElsewhere.add(guard));
  }

  /** Adds an icon, at an {@code https:} or {@code data:} URI. */
  public PromptBuilder icon(String uri, String mimeType) {
    return record(() -> spec.listing.icon(uri, mimeType));
  }

  /** Adds to its {@code _meta}, as MCP Apps needs. The value is made of maps, lists and scalars. */
  public PromptBuilder meta(String key, Object value) {
    return record(() -> spec.listing.section("meta").put(key, value));
  }

  /**
   * It may ask the client questions, and is safe to run again up to each; see {@link
   * McpContext#ask}.
   */
  public PromptBuilder asks() {
    return record(() -> spec.listing.put("asks", true));
  }

  /** Gives the same caller with the same arguments the first call's result, for this long. */
  public PromptBuilder runOnceWithin(Duration window) {
    return record(() -> spec.policy.duration("runOnceWithin", "repeatWindow", window));
  }

  /** Accepts a {@code reason} argument, which is audited and never reaches the method. */
  public PromptBuilder recordReason() {
    return record(() -> spec.policy.put("reason", true));
  }

  private PromptBuilder record(Runnable setting) {
    return spec.record(this, setting);
  }
}
