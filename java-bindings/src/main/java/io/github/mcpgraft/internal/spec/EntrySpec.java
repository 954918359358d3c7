package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.Caller;
import io.github.mcpgraft.Completer;
import io.github.mcpgraft.Precondition;
import io.github.mcpgraft.internal.model.Misuse;
import java.lang.annotation.Annotation;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** What was asked of one tool, resource or prompt. It holds data and the user's functions. */
public final class EntrySpec {
  /** Whether a tool runs as a task. */
  public enum TaskMode {
    NEVER,
    OPTIONAL,
    REQUIRED
  }

  public final EntryKind kind;

  /** Null if this stands for all of the target's annotated methods. */
  public final String name;

  /** The object whose method is called, a {@code ToolHandler} or an {@link EndpointSpec}. */
  public final Object target;

  /** The method, if it was chosen by name. */
  public String methodName;

  /** The hand-written schema of a handler's arguments. */
  public String schema;

  /** The user's function that fills in the rest, which runs at registration; or null. */
  public Consumer<EntrySpec> settings;

  public final List<String> problems = new ArrayList<>(0);

  /** What clients are told of it, in the engine's form. */
  public final Section listing = new Section(problems);

  /** The scopes and limits that the engine enforces, in its form. */
  public final Section policy = new Section(problems);

  /** Null if undeclared. */
  public Effect effect;

  /** Null to follow the server. */
  public TaskMode task;

  // Who may call it, and what surrounds a call.
  public final List<Predicate<Caller>> callerChecks = new ArrayList<>(0);
  public final List<String> authorities = new ArrayList<>(0);
  public final List<Class<? extends Annotation>> enforcedElsewhere = new ArrayList<>(0);
  public boolean bypassesWebGuards;
  public final List<AroundCall> hooks = new ArrayList<>(0);
  public boolean interruptible;

  /** Each check of the result, with the class that it expects. */
  public final List<Map.Entry<Class<?>, BiPredicate<Caller, ?>>> resultChecks = new ArrayList<>(0);

  // What callers send.
  public final InputRules inputs = new InputRules();
  public List<Class<?>> parameterTypes;
  public boolean allInputs;
  public final Map<String, Completer> completers = new LinkedHashMap<>(0);

  /** Each precondition, with what the caller is told if it does not hold. */
  public final Map<Precondition, String> preconditions = new LinkedHashMap<>(0);

  /** The schema of each argument of a prompt that a handler writes. */
  public final Map<String, Object> promptArguments = new LinkedHashMap<>(0);

  public final List<String> requiredPromptArguments = new ArrayList<>(0);

  // What callers get back.
  public final List<OutputRule> outputRules = new ArrayList<>(0);
  public final Map<Class<?>, Function<Throwable, String>> exceptions = new LinkedHashMap<>(0);
  public Class<?> rowType;
  public boolean structured;
  public boolean revealsText;
  public String returnedArgument;

  /** The row count that a write must return: negative for any above zero, null for no check. */
  public Integer expectedRows;

  /** The list that has an item for each expected row, in place of that count; or null. */
  public String rowPerItemOf;

  /** Set once its settings are complete. */
  public boolean frozen;

  public EntrySpec(EntryKind kind, String name, Object target) {
    this.kind = kind;
    this.name = name;
    this.target = target;
  }

  /** Null unless it is an endpoint. */
  public EndpointSpec endpoint() {
    return target instanceof EndpointSpec ? (EndpointSpec) target : null;
  }

  /** Throws once the settings are complete. */
  public void checkOpen() {
    if (frozen) {
      throw new IllegalStateException(
          name
              + " has been registered, so the setting would have no effect. Give it inside the"
              + " function that was handed this builder.");
    }
  }

  /** Records one of a builder's settings, or what is wrong with it, and returns the builder. */
  public <B> B record(B builder, Runnable setting) {
    checkOpen();
    try {
      setting.run();
    } catch (Misuse misuse) {
      problems.add(misuse.getMessage());
    }
    return builder;
  }

  /** Adds scopes that a caller must hold. An empty list would count as a guard, so is left out. */
  public void addScopes(String... scopes) {
    if (scopes == null || scopes.length > 0) {
      policy.texts("scopes", "scopes", scopes);
    }
  }

  public void addHook(AroundCall hook) {
    if (policy.given("aroundCall", hook)) {
      hooks.add(hook);
    }
  }

  public <T> void addResultCheck(Class<T> type, BiPredicate<Caller, ? super T> check) {
    resultChecks.add(new SimpleImmutableEntry<>(type, check));
  }
}
