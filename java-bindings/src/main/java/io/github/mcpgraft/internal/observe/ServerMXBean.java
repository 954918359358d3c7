package io.github.mcpgraft.internal.observe;

import java.util.Map;

/**
 * A server in JMX. Tables are keyed by a tool's name, or by {@code resource:} or {@code prompt:}
 * and one.
 */
public interface ServerMXBean {
  /** Whether the server takes calls. */
  boolean isHealthy();

  /** Whether read-only mode is on. */
  boolean isReadOnly();

  /** Switches read-only mode. */
  void setReadOnly(boolean readOnly);

  /** All calls that have ended. */
  Map<String, Long> getCalls();

  /** Calls that failed or passed their deadline. */
  Map<String, Long> getErrors();

  /** Calls that did not run. */
  Map<String, Long> getRefusals();

  /** The time that calls took in all. */
  Map<String, Long> getTotalMillis();

  /** For each time in microseconds, how many calls took no longer. */
  Map<String, Map<Long, Long>> getLatencyHistograms();

  /** The native memory that large requests and replies hold. */
  long getMemoryBytes();

  /** Audit records that were only counted. */
  long getAuditRecordsLost();

  /** What is called most, fails most, or is never called. */
  String getUsageReport();

  /** Switches a tool, resource or prompt off. */
  void disable(String name);

  /** Switches it on again. */
  void enable(String name);
}
