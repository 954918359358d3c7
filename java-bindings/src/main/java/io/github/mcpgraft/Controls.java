package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Engine;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The switches and figures of a running server. They belong to this replica alone. Once the server
 * has closed, every method but {@link #isHealthy} throws {@link IllegalStateException}.
 */
public final class Controls {
  private static final int REPORTED = 10;

  private final Engine engine;

  Controls(Engine engine) {
    this.engine = engine;
  }

  /**
   * Takes a tool, resource or prompt out of the lists and refuses calls to it. Running ones finish.
   *
   * @throws IllegalArgumentException if nothing has this name
   */
  public void disable(String name) {
    engine.command("switch", Json.object("name", name, "on", false));
  }

  /** Undoes {@link #disable}. */
  public void enable(String name) {
    engine.command("switch", Json.object("name", name, "on", true));
  }

  /** Switches every tool that is not declared read-only off, or on again. */
  public void readOnly(boolean readOnly) {
    engine.command("readOnly", Json.object("on", readOnly));
  }

  /** Whether read-only mode is on. */
  public boolean isReadOnly() {
    return (Boolean) status().get("readOnly");
  }

  /** Whether the server takes calls, which is what {@code /health} below the endpoint tells. */
  public boolean isHealthy() {
    try {
      return status().get("trouble") == null;
    } catch (IllegalStateException closed) {
      return false;
    }
  }

  /** The native memory that large requests and replies hold now. */
  public long memoryBytes() {
    return ((Number) status().get("memoryBytes")).longValue();
  }

  /** How many audit records found the backlog full, and were only counted. */
  public long auditRecordsLost() {
    return ((Number) status().get("auditRecordsLost")).longValue();
  }

  /** The counts and times of each tool, resource and prompt. */
  public List<Usage> usage() {
    return Json.<Map<String, Object>>asList(ask("usage")).stream()
        .map(Usage::new)
        .collect(Collectors.toList());
  }

  /** Lists, for people, what is called most, what fails most, and what has never been called. */
  public String usageReport() {
    List<Usage> usage = usage();
    return part("Most called", most(usage, Usage::calls))
        + part("Failing", most(usage, Usage::errors))
        + part("Never called", usage.stream().filter(row -> row.calls() == 0).map(Usage::name));
  }

  /**
   * The last 128 calls, newest first. Each has {@code endedMillis}, {@code kind}, {@code name},
   * {@code caller}, {@code outcome} and {@code durationMicros}.
   */
  public List<Map<String, Object>> recentCalls() {
    return Json.asList(ask("recent"));
  }

  /** The metrics as Prometheus text, for a host that serves them itself. */
  public String prometheus() {
    return (String) ask("prometheus");
  }

  private static Stream<Usage> most(List<Usage> usage, ToLongFunction<Usage> count) {
    return usage.stream()
        .filter(row -> count.applyAsLong(row) > 0)
        .sorted(Comparator.comparingLong(count).reversed())
        .limit(REPORTED);
  }

  private static String part(String heading, Stream<?> rows) {
    String lines = rows.map(row -> "  " + row + "\n").collect(Collectors.joining());
    return heading + ":\n" + (lines.isEmpty() ? "  (none)\n" : lines);
  }

  private Map<String, Object> status() {
    return Json.asObject(ask("status"));
  }

  private Object ask(String command) {
    return engine.command(command, Json.object());
  }
}
