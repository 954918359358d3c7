package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.surface.Exposed;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The base of a tool's builder, whose methods are grouped in one class for each subject.
 *
 * @param <B> the builder
 */
public abstract class ToolSettings<B extends ToolSettings<B>> {
  // The engine's default deadlines, which it does not tell to a running call.
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration LONG_WORK_TIMEOUT = Duration.ofHours(1);

  /** What the engine is told of the tool. */
  final Map<String, Object> definition = new LinkedHashMap<>();

  /** The guard's part of the definition. */
  final Map<String, Object> policy = new LinkedHashMap<>();

  final List<AroundCall> hooks = new ArrayList<>();

  final Exposed exposed = new Exposed();

  /** readOnly, writes or destructive; null if undeclared. */
  String effect;

  private boolean enrolled;

  ToolSettings() {}

  @SuppressWarnings("unchecked")
  final B self() {
    if (enrolled) {
      throw new IllegalStateException(
          definition.get("name")
              + " has been registered, so the setting would have no effect. Give it inside the"
              + " function that was handed this builder.");
    }
    return (B) this;
  }

  /** Tells the model what the tool does and when to use it. */
  public B description(String description) {
    definition.put("description", description);
    return self();
  }

  /** A name for people. */
  public B title(String title) {
    definition.put("title", title);
    return self();
  }

  /** The tool changes nothing. */
  public B readOnly() {
    effect = "readOnly";
    return self();
  }

  /** The tool changes something, so only callers who may write can call it. */
  public B writes() {
    effect = "writes";
    return self();
  }

  /** The tool writes what is hard to undo, so the user confirms each call. */
  public B destructive() {
    effect = "destructive";
    return self();
  }

  /** A second call with the same arguments changes nothing more. */
  public B idempotent() {
    definition.put("idempotent", true);
    return self();
  }

  /** Adds a hook around this tool alone, inside the server's hooks. */
  public B aroundCall(AroundCall hook) {
    hooks.add(hook);
    return self();
  }

  /**
   * Lets each subject check the tool, add to its definition and wrap its procedure. An override
   * calls its parent first.
   *
   * @param target null for a lambda
   * @param method as the real class declares it; null for a lambda
   */
  Procedure prepare(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    return procedure;
  }

  /** Which of the engine's lists it joins. */
  String kind() {
    return "tools";
  }

  /** The longest that a call's stage is waited for. */
  final long timeLimitMillis(Registration registration) {
    if (policy.containsKey("repeatWindow")) {
      // Giving it up would let a retry run beside it.
      return Duration.ofDays(36_500).toMillis();
    }
    Map<String, Object> limits = Json.asObject(registration.settings("guard").get("limits"));
    Object set = policy.getOrDefault("timeout", limits.get("timeout"));
    if (set != null) {
      return ((Number) set).longValue();
    }
    boolean mayBeTask = !"never".equals(definition.getOrDefault("task", "never"));
    return (registration.async || mayBeTask ? LONG_WORK_TIMEOUT : CALL_TIMEOUT).toMillis();
  }

  /** Adds the tool to what the engine is told next. */
  final void enrol(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    Procedure prepared = prepare(registration, name, target, method, procedure);
    int operation =
        registration.enrol(
            name, "readOnly".equals(effect), prepared, hooks, timeLimitMillis(registration));
    enrolled = true;
    policy.putAll(Json.object("effect", effect));
    definition.putAll(Json.object("name", name, "operation", operation, "policy", policy));
    exposed.kind = kind();
    exposed.definition = definition;
    registration.exposed.put(operation, exposed);
    registration.definitions(kind()).add(definition);
  }
}
