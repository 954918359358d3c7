package io.github.mcpgraft;

import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.internal.spec.EndpointSpec;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.EntrySpec.TaskMode;
import io.github.mcpgraft.internal.spec.InputRule;
import io.github.mcpgraft.internal.spec.OutputRule;
import io.github.mcpgraft.internal.spec.OutputRule.Action;
import io.github.mcpgraft.internal.spec.PagingRules;
import java.lang.annotation.Annotation;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Records how one tool is described, guarded and shaped. What it says overrides the annotations.
 *
 * <pre>{@code
 * builder.tool("find_users", userService, "selectUserList", tool -> tool
 *     .description("Finds users by name or department.")
 *     .readOnly()
 *     .inputs("userName", "deptId")
 *     .outputs("userId", "userName", "phone", "dept.deptName")
 *     .mask("phone", 3, 4)
 *     .paged());
 * }</pre>
 *
 * <p>A path is dotted. An input's starts inside a lone bean parameter, and else at a parameter's
 * name. An output's starts at one row, inside any list, page or declared envelope.
 */
public final class ToolBuilder {
  private final EntrySpec spec;

  private ToolBuilder(EntrySpec spec) {
    this.spec = spec;
  }

  /** A user's settings, as a function that fills a spec. */
  static Consumer<EntrySpec> recording(Consumer<ToolBuilder> settings) {
    return settings == null ? spec -> {} : spec -> settings.accept(new ToolBuilder(spec));
  }

  /** Tells the model what the tool does and when to use it. */
  public ToolBuilder description(String description) {
    return record(() -> spec.listing.put("description", description));
  }

  /** A name for people. */
  public ToolBuilder title(String title) {
    return record(() -> spec.listing.put("title", title));
  }

  /** The tool changes nothing. */
  public ToolBuilder readOnly() {
    return record(() -> spec.effect = Effect.READ_ONLY);
  }

  /** The tool changes something, so only callers who may write can call it. */
  public ToolBuilder writes() {
    return record(() -> spec.effect = Effect.WRITES);
  }

  /** The tool writes what is hard to undo, so the user confirms each call. */
  public ToolBuilder destructive() {
    return record(() -> spec.effect = Effect.DESTRUCTIVE);
  }

  /** A second call with the same arguments changes nothing more. */
  public ToolBuilder idempotent() {
    return record(() -> spec.listing.put("idempotent", true));
  }

  /** Adds a hook around this tool alone, inside the server's hooks. */
  public ToolBuilder aroundCall(AroundCall hook) {
    return record(() -> spec.addHook(hook));
  }

  /**
   * Opens the tool only to callers who hold all of these scopes, and to stdio's. For a tool that
   * writes, this takes the place of {@code allowWrites}.
   */
  public ToolBuilder scopes(String... scopes) {
    return record(() -> spec.addScopes(scopes));
  }

  /**
   * Opens the tool only to callers who pass this check too. It is asked for every list and call,
   * outside the around-call hooks, and refuses if it throws.
   */
  public ToolBuilder allowIf(Predicate<Caller> check) {
    return record(() -> spec.callerChecks.add(check));
  }

  /**
   * Withholds a result unless it passes, as when an order must be the caller's own. Envelopes are
   * opened, and each row of a list, stream or page must pass; null does. A result of any other type
   * is withheld. The method has run by then, so this does not stop a write.
   */
  public <T> ToolBuilder checkResult(Class<T> type, BiPredicate<Caller, ? super T> check) {
    return record(() -> spec.addResultCheck(type, check));
  }

  /** Calls a second to this tool for each caller, within the server's limit. */
  public ToolBuilder rateLimit(int callsPerSecond) {
    return rateLimit(callsPerSecond, Duration.ofSeconds(1));
  }

  /** Calls in a period to this tool for each caller, within the server's limit. */
  public ToolBuilder rateLimit(int calls, Duration period) {
    return record(() -> spec.policy.rate(calls, period));
  }

  /** How many calls to this tool run at once. Four times as many, and at least 16, may wait. */
  public ToolBuilder maxConcurrent(int calls) {
    return record(() -> spec.policy.number("maxConcurrent", "maxConcurrent", calls, 1));
  }

  /** How many calls may wait for this tool; 0 refuses at once. */
  public ToolBuilder maxQueued(int calls) {
    return record(() -> spec.policy.number("maxQueued", "maxQueued", calls, 0));
  }

  /** How long a call may take, in place of the server's time limit. */
  public ToolBuilder timeout(Duration timeout) {
    return record(() -> spec.policy.duration("timeout", "timeout", timeout));
  }

  /**
   * Interrupts the method when its deadline passes or its client cancels. Only for code that
   * expects it: an interrupt closes NIO channels, and some JDBC drivers' connections.
   */
  public ToolBuilder interruptible() {
    return record(() -> spec.interruptible = true);
  }

  /**
   * Words the question that a destructive tool's user is asked, in any language. {@code {tool}},
   * {@code {arguments}} and an argument's name in braces are filled in. If the wording leaves an
   * argument out, all are shown after it.
   */
  public ToolBuilder confirmation(String wording) {
    return record(() -> spec.policy.text("confirmation", "confirmation", wording));
  }

  /** Lets a destructive tool run unconfirmed for clients that cannot ask their user. */
  public ToolBuilder confirmationOptional() {
    return record(() -> spec.policy.put("confirmationOptional", true));
  }

  /**
   * Keeps a retry from running the tool twice. While a call runs and for this long after, the same
   * caller with the same arguments gets the first call's result.
   */
  public ToolBuilder runOnceWithin(Duration window) {
    return record(() -> spec.policy.duration("runOnceWithin", "repeatWindow", window));
  }

  /** Offers the model a {@code reason} argument, which is audited and never reaches the method. */
  public ToolBuilder recordReason() {
    return record(() -> spec.policy.put("reason", true));
  }

  /**
   * Runs the tool only for a user who holds this authority of the host's; called again, it needs
   * them all. For Spring Security it is the exact authority, such as {@code ROLE_ADMIN}. For Shiro
   * it is a permission if it has a colon, and otherwise a role.
   */
  public ToolBuilder requiresAuthority(String authority) {
    return record(() -> spec.authorities.add(authority));
  }

  /**
   * Acknowledges that every admitted caller may run this method, although the URL rules,
   * interceptors and binders in front of it do not apply to tools.
   */
  public ToolBuilder bypassWebGuards() {
    return record(() -> spec.bypassesWebGuards = true);
  }

  /**
   * Says that this guard annotation on the method is enforced where registration cannot see it, as
   * by AspectJ weaving or by a check of the tool's own. Nothing here then enforces it.
   */
  public ToolBuilder enforcedElsewhere(Class<? extends Annotation> guard) {
    return record(() -> spec.enforcedElsewhere.add(guard));
  }

  /** Adds an icon, at an {@code https:} or {@code data:} URI. */
  public ToolBuilder icon(String uri, String mimeType) {
    return record(() -> spec.listing.icon(uri, mimeType));
  }

  /** Adds to its {@code _meta}, as MCP Apps needs. The value is made of maps, lists and scalars. */
  public ToolBuilder meta(String key, Object value) {
    return record(() -> spec.listing.section("meta").put(key, value));
  }

  /**
   * It may ask the client questions, and is safe to run again up to each; see {@link
   * McpContext#ask}.
   */
  public ToolBuilder asks() {
    return record(() -> spec.listing.put("asks", true));
  }

  /** Keeps the tool in the list under {@link McpServer.Builder#toolSearch()}. */
  public ToolBuilder pinned() {
    return record(() -> spec.listing.put("pinned", true));
  }

  /** Hints that the tool reaches only this service's own data, and not the outside world. */
  public ToolBuilder closedWorld() {
    return record(() -> spec.listing.put("closedWorld", true));
  }

  /**
   * Has clients repeat an argument in the header {@code Mcp-Param-NAME}, for proxies to route by.
   */
  public ToolBuilder mirror(String argument, String name) {
    return record(() -> spec.listing.section("mirrors").put(argument, name));
  }

  /**
   * Runs as a task for clients that support tasks, as every tool of {@link McpServer#async} does.
   */
  public ToolBuilder task() {
    return record(() -> spec.task = TaskMode.OPTIONAL);
  }

  /** Runs only as a task, so that other clients cannot call it. */
  public ToolBuilder taskRequired() {
    return record(() -> spec.task = TaskMode.REQUIRED);
  }

  /** Answers directly, even under {@link McpServer#async}. */
  public ToolBuilder noTask() {
    return record(() -> spec.task = TaskMode.NEVER);
  }

  /** Chooses among overloads. */
  public ToolBuilder parameterTypes(Class<?>... types) {
    return record(() -> spec.parameterTypes = Arrays.asList(types));
  }

  /** Names the parameters, for an interface that has no class to tell them. */
  public ToolBuilder parameterNames(String... names) {
    return record(() -> spec.inputs.parameterNames = Arrays.asList(names));
  }

  /**
   * The only bean properties that a caller may set. Those of a lone bean parameter become the
   * tool's own arguments.
   */
  public ToolBuilder inputs(String... paths) {
    spec.checkOpen();
    spec.inputs.restricted = true;
    for (String path : paths) {
      spec.inputs.root.at(path).listed = true;
    }
    return this;
  }

  /** Lets callers of a writing tool set every property, but for free-form maps and ignored ones. */
  public ToolBuilder allInputs() {
    return record(() -> spec.allInputs = true);
  }

  /** Shapes one input, and opens it to callers if it is a single value. */
  public ToolBuilder input(String path, Consumer<InputBuilder> shape) {
    return record(() -> shape.accept(new InputBuilder(spec, spec.inputs.root.at(path))));
  }

  /** Gives an input a value that callers neither see nor change. */
  public ToolBuilder fixed(String path, Object value) {
    spec.checkOpen();
    InputRule rule = spec.inputs.root.at(path);
    rule.fixed = true;
    rule.fixedValue = value;
    return this;
  }

  /** Gives an input a value that depends on who calls, such as a tenant. Null refuses the call. */
  public ToolBuilder fromCaller(String path, Function<McpContext, ?> value) {
    return record(() -> spec.inputs.root.at(path).fromCall = call -> value.apply(call.context()));
  }

  /**
   * Makes the tool an update: the stored entity is loaded by its id, what the caller sent is
   * applied to a copy, and the method gets that to save. Omitted properties keep their values.
   */
  @SuppressWarnings("unchecked")
  public <K> ToolBuilder loadFirst(String idPath, Class<K> idType, Lookup<K> stored) {
    spec.checkOpen();
    spec.inputs.storedId = idPath;
    spec.inputs.stored = (Lookup<Object>) stored;
    return input(idPath, id -> id.required().type(idType));
  }

  /**
   * Makes an endpoint a partial update: the record is read from this other endpoint, as the same
   * user, and sent back with the caller's changes. Its variables are the tool's inputs, as in
   * {@code GET /orders/{id}}.
   */
  public ToolBuilder loadFirst(String endpoint) {
    return record(() -> endpoint("loadFirst(endpoint)").loadFirst = String.valueOf(endpoint));
  }

  /**
   * Reads this other endpoint, as the same user, before the user is asked to confirm. The {@link
   * #confirmation} may then name members of its answer, such as {@code {title}}.
   */
  public ToolBuilder confirmationLookup(String endpoint) {
    return record(
        () -> endpoint("confirmationLookup").confirmationLookup = String.valueOf(endpoint));
  }

  /** Sends an endpoint's listed parameters as a JSON object, and not as a query or a form. */
  public ToolBuilder jsonBody() {
    return record(() -> endpoint("jsonBody").jsonBody = true);
  }

  /**
   * Acknowledges that {@link #loadFirst}'s loader may leave these lists of the entity empty, and
   * that the method then loses nothing. Otherwise such a call is refused, unless it sends the list.
   */
  public ToolBuilder mayBeEmpty(String... properties) {
    return record(() -> Collections.addAll(spec.inputs.mayBeEmpty, properties));
  }

  /** Refuses the call with this message, before the method runs, unless the condition holds. */
  public ToolBuilder precondition(String refusal, Precondition condition) {
    return record(() -> spec.preconditions.put(condition, refusal));
  }

  /** The only properties that come back. A lazy relation that is named here is loaded. */
  public ToolBuilder outputs(String... paths) {
    return output(Action.SHOW_ONLY, paths);
  }

  /** Does not search this tool's text for hashes, tokens and keys: for a tool that issues one. */
  public ToolBuilder revealText() {
    return record(() -> spec.revealsText = true);
  }

  /** Shows properties that would be left out as secrets. */
  public ToolBuilder reveal(String... paths) {
    return output(Action.REVEAL, paths);
  }

  /** Shows only the ends of a value: {@code mask("phone", 3, 4)} gives {@code 138****0000}. */
  public ToolBuilder mask(String path, int keepFirst, int keepLast) {
    return output(Action.MASK, new String[] {path}, keepFirst, keepLast);
  }

  /** Shows a label in place of each code: {@code labels("status", "0", "active", "1", "off")}. */
  public ToolBuilder labels(String path, Object... codesAndLabels) {
    return output(Action.LABELS, new String[] {path}, codesAndLabels);
  }

  /** The class of a row, where the method's type does not tell it, so that paths can be checked. */
  public ToolBuilder rows(Class<?> type) {
    return record(() -> spec.rowType = type);
  }

  /** The result is this parameter as the method leaves it, such as an entity with its new id. */
  public ToolBuilder returnsArgument(String parameter) {
    return record(() -> spec.returnedArgument = parameter);
  }

  /** The result is also sent as structured content, under an output schema that it always fits. */
  public ToolBuilder structured() {
    return record(() -> spec.structured = true);
  }

  /**
   * Adds the inputs {@code page} and {@code pageSize}, and cuts that page from the method's rows.
   */
  public ToolBuilder paged() {
    return record(() -> spec.inputs.paging.mode = PagingRules.Mode.IN_MEMORY);
  }

  /** As {@link #paged()}, but PageHelper limits the method's first query. */
  public ToolBuilder pagedByPageHelper() {
    return record(() -> spec.inputs.paging.mode = PagingRules.Mode.PAGE_HELPER);
  }

  /** As {@link #paged()}, for a controller that reads these HTTP parameters for itself. */
  public ToolBuilder pagedByRequest(String numberParameter, String sizeParameter) {
    spec.checkOpen();
    spec.inputs.paging.mode = PagingRules.Mode.REQUEST;
    spec.inputs.paging.requestNames = new String[] {numberParameter, sizeParameter};
    return this;
  }

  /** The rows on a page when the caller does not say, and the most; 20 and 200 unless set. */
  public ToolBuilder pageSize(int initial, int most) {
    spec.checkOpen();
    if (initial < 1 || most < initial) {
      spec.problems.add("pageSize needs an initial size from 1 up to the greatest.");
    } else {
      spec.inputs.paging.defaultSize = initial;
      spec.inputs.paging.maxSize = most;
    }
    return this;
  }

  /** Lets callers order a {@code Pageable} or {@code Sort} by one of these properties. */
  public ToolBuilder sortBy(String... properties) {
    return record(() -> spec.inputs.paging.sortable.addAll(Arrays.asList(properties)));
  }

  /** The method returns a row count or a flag, and 0 or false is a failure. */
  public ToolBuilder expectRows() {
    return rowCount(null, -1);
  }

  /** The method returns a row count, and any other than this is a failure. */
  public ToolBuilder expectRows(int count) {
    spec.policy.holds(count >= 0, "expectRows cannot be negative, but is " + count + ".");
    return rowCount(null, count);
  }

  /** The method returns a row count, which must be the number of distinct items in this input. */
  public ToolBuilder expectRowPer(String listInput) {
    return rowCount(listInput, -1);
  }

  /** What this tool's callers are told of an exception, at any depth among the causes. */
  public <E extends Throwable> ToolBuilder exception(Class<E> type, Function<E, String> message) {
    return record(() -> spec.exceptions.put(type, thrown -> message.apply(type.cast(thrown))));
  }

  private ToolBuilder record(Runnable setting) {
    return spec.record(this, setting);
  }

  private EndpointSpec endpoint(String setting) {
    if (spec.endpoint() == null) {
      throw new Misuse(setting + " is for a tool that is an endpoint. Remove it.");
    }
    return spec.endpoint();
  }

  private ToolBuilder output(Action action, String[] paths, Object... arguments) {
    return record(() -> spec.outputRules.add(new OutputRule(null, action, paths, arguments)));
  }

  private ToolBuilder rowCount(String perItemOf, int count) {
    spec.checkOpen();
    spec.rowPerItemOf = perItemOf;
    spec.expectedRows = count;
    return this;
  }
}
