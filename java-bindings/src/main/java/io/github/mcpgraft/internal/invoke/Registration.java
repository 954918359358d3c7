package io.github.mcpgraft.internal.invoke;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.internal.surface.Exposed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the parts of a builder gather for one server. It lives on, for what is added while running.
 */
public final class Registration {
  /** Hooks around every tool, resource and prompt, outermost first. */
  public final List<AroundCall> hooks = new ArrayList<>();

  /** Entered before any operation runs; closing it takes back what that left on the thread. */
  public Supplier<AutoCloseable> fence = () -> null;

  /** Sources of hidden parameters. */
  public final List<ParameterSource> parameterSources = new ArrayList<>();

  /** Writers for results of these classes and their subclasses, used in place of the renderer. */
  public final Map<Class<?>, BiConsumer<Call, Object>> resultWriters = new LinkedHashMap<>();

  /** The host's Bean Validation validator, or null to build the default one. */
  public Object validator;

  /** Makes what a tool sees of its call. */
  public Function<Call, McpContext> contexts;

  /** Whether tools run as tasks where the client supports them. */
  public boolean async;

  /** The transport's kind: stdio, http, sse or container. */
  public String transport;

  /** How long closing waits for running calls. */
  public Duration shutdownGrace = Duration.ofSeconds(10);

  /** What each tool, resource and prompt lays open, by its operation. */
  public final Map<Integer, Exposed> exposed = new ConcurrentHashMap<>();

  /** Run once the engine is open and holds the catalogue. */
  public final List<Consumer<Engine>> onOpen = new ArrayList<>();

  /** Run once the server has closed. */
  public final List<Runnable> onClose = new ArrayList<>();

  private final Map<String, Map<String, Object>> settings = new HashMap<>();
  private final Map<String, List<Map<String, Object>>> definitions = new HashMap<>();
  private final List<String> problems = new ArrayList<>();
  private final Map<Integer, Operation> operations = new ConcurrentHashMap<>();
  private final AtomicInteger lastOperation = new AtomicInteger();
  private final List<Integer> unpublished = new ArrayList<>();
  private final StageWatch stages = new StageWatch();

  /** A registration that holds nothing yet. */
  public Registration() {
    onClose.add(stages::close);
  }

  /** One section of the engine's settings: transport, protocol, guard or store. */
  public Map<String, Object> settings(String section) {
    return settings.computeIfAbsent(section, name -> new LinkedHashMap<>());
  }

  /** All sections of the settings. */
  public Map<String, Object> settings() {
    return new HashMap<>(settings);
  }

  /** Definitions of one kind (tools, resources, prompts) that the engine does not have yet. */
  public List<Map<String, Object>> definitions(String kind) {
    return definitions.computeIfAbsent(kind, name -> new ArrayList<>());
  }

  /** Notes why registration must fail: what, where, and the fix. */
  public void problem(String problem) {
    problems.add(problem);
  }

  /** Gives an operation the number by which the engine runs it. */
  public int add(Operation operation) {
    int id = lastOperation.incrementAndGet();
    operations.put(id, operation);
    return id;
  }

  /** Numbers an operation of a definition, which is forgotten if that is refused. */
  public int enrol(Operation operation) {
    int id = add(operation);
    unpublished.add(id);
    return id;
  }

  /**
   * Numbers a user's procedure, which runs inside the server's hooks and then its own.
   *
   * @param timeLimitMillis the longest that the engine lets a call of it take
   */
  public int enrol(
      String name,
      boolean readOnly,
      Procedure procedure,
      List<AroundCall> ownHooks,
      long timeLimitMillis) {
    return enrol(
        new HookedProcedure(name, readOnly, procedure, hooks, ownHooks, stages, timeLimitMillis));
  }

  /** Forgets all that was gathered since the last publication. */
  public void discard() {
    unpublished.forEach(this::remove);
    unpublished.clear();
    definitions.clear();
    problems.clear();
  }

  /** Forgets an operation. */
  public void remove(int operation) {
    operations.remove(operation);
    exposed.remove(operation);
  }

  Operation operation(int id) {
    return operations.get(id);
  }

  /**
   * Hands the gathered definitions to the engine.
   *
   * @param engine null if it could not be opened, which has been noted as a problem
   * @throws IllegalStateException with every problem found, and nothing added
   */
  public void publish(Engine engine) {
    Map<String, Object> additions = new HashMap<>(definitions);
    definitions.clear();
    try {
      if (engine != null) {
        engine.command(problems.isEmpty() ? "add" : "check", additions);
      }
    } catch (IllegalArgumentException refusal) {
      refused(refusal);
    }
    if (!problems.isEmpty()) {
      String count = problems.size() == 1 ? "1 problem stops" : problems.size() + " problems stop";
      String report = count + " registration:\n  " + String.join("\n  ", problems);
      discard();
      throw new IllegalStateException(report);
    }
    unpublished.clear();
  }

  /** Notes each line of the engine's refusal as a problem. */
  public void refused(IllegalArgumentException refusal) {
    for (String line : refusal.getMessage().split("\n")) {
      problem(line);
    }
  }
}
