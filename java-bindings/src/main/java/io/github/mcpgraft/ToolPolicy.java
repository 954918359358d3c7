package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.safety.Interruptible;
import io.github.mcpgraft.internal.safety.ResultCheck;
import io.github.mcpgraft.internal.safety.Section;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Who may call a tool, and within which limits.
 *
 * @param <B> the builder
 */
public abstract class ToolPolicy<B extends ToolPolicy<B>> extends ToolSettings<B> {
  private final List<String> faults = new ArrayList<>();
  private final Section rules = new Section(policy, faults::add);
  private final List<UnaryOperator<Procedure>> wrappers = new ArrayList<>();
  private final List<Predicate<Caller>> checks = new ArrayList<>();

  ToolPolicy() {}

  /**
   * Opens the tool only to callers who hold all of these scopes, and to stdio's. For a tool that
   * writes, this takes the place of {@code allowWrites}.
   */
  public B scopes(String... scopes) {
    if (scopes == null || scopes.length > 0) {
      rules.texts("scopes", "scopes", scopes);
    }
    return self();
  }

  /**
   * Opens the tool only to callers who pass this check too. It is asked for every list and call,
   * outside the around-call hooks, and refuses if it throws.
   */
  public B allowIf(Predicate<Caller> check) {
    checks.add(check);
    return self();
  }

  /**
   * Withholds a result unless it passes, as when an order must be the caller's own. Envelopes are
   * opened, and each row of a list, stream or page must pass; null does. A result of any other type
   * is withheld. The method has run by then, so this does not stop a write.
   */
  public <T> B checkResult(Class<T> type, BiPredicate<Caller, ? super T> check) {
    exposed.guards.add("result check");
    wrappers.add(procedure -> new ResultCheck<>(procedure, type, check));
    return self();
  }

  /** Calls a second to this tool for each caller, within the server's limit. */
  public B rateLimit(int callsPerSecond) {
    return rateLimit(callsPerSecond, Duration.ofSeconds(1));
  }

  /** Calls in a period to this tool for each caller, within the server's limit. */
  public B rateLimit(int calls, Duration period) {
    rules.rate(calls, period);
    return self();
  }

  /** How many calls to this tool run at once. Four times as many, and at least 16, may wait. */
  public B maxConcurrent(int calls) {
    rules.number("maxConcurrent", "maxConcurrent", calls, 1);
    return self();
  }

  /** How many calls may wait for this tool; 0 refuses at once. */
  public B maxQueued(int calls) {
    rules.number("maxQueued", "maxQueued", calls, 0);
    return self();
  }

  /** How long a call may take, in place of the server's time limit. */
  public B timeout(Duration timeout) {
    rules.duration("timeout", "timeout", timeout);
    return self();
  }

  /**
   * Interrupts the method when its deadline passes or its client cancels. Only for code that
   * expects it: an interrupt closes NIO channels, and some JDBC drivers' connections.
   */
  public B interruptible() {
    wrappers.add(Interruptible::new);
    return self();
  }

  /**
   * Words the question that a destructive tool's user is asked, in any language. {@code {tool}},
   * {@code {arguments}} and an argument's name in braces are filled in. If the wording leaves an
   * argument out, all are shown after it.
   */
  public B confirmation(String wording) {
    rules.text("confirmation", "confirmation", wording);
    return self();
  }

  /** Lets a destructive tool run unconfirmed for clients that cannot ask their user. */
  public B confirmationOptional() {
    rules.put("confirmationOptional", true);
    return self();
  }

  /**
   * Keeps a retry from running the tool twice. While a call runs and for this long after, the same
   * caller with the same arguments gets the first call's result.
   */
  public B runOnceWithin(Duration window) {
    rules.duration("runOnceWithin", "repeatWindow", window);
    return self();
  }

  /** Offers the model a {@code reason} argument, which is audited and never reaches the method. */
  public B recordReason() {
    rules.put("reason", true);
    return self();
  }

  /** Whether a scope or a check stands between a caller and this tool. */
  final boolean guarded() {
    return policy.containsKey("scopes") || !checks.isEmpty();
  }

  @Override
  Procedure prepare(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    Procedure prepared = super.prepare(registration, name, target, method, procedure);
    faults.forEach(fault -> registration.problem(name + ": " + fault));
    if (!checks.isEmpty()) {
      rules.put("check", registration.enrol(this::answerChecks));
    }
    for (UnaryOperator<Procedure> wrapper : wrappers) {
      prepared = wrapper.apply(prepared);
    }
    return prepared;
  }

  private void answerChecks(Call call) {
    Caller caller = Caller.fromJson(Json.asObject(call.inputJson()));
    call.replyJson(Call.ReplyKind.JSON, checks.stream().allMatch(check -> check.test(caller)));
  }
}
