package io.github.mcpgraft.internal.observe;

import io.github.mcpgraft.Controls;
import io.github.mcpgraft.Usage;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A server's controls, in JMX's terms. */
final class ServerBean implements ServerMXBean {
  private final Controls controls;

  ServerBean(Controls controls) {
    this.controls = controls;
  }

  private <T> Map<String, T> table(Function<Usage, T> column) {
    Map<String, T> table = new TreeMap<>();
    for (Usage usage : controls.usage()) {
      String prefix = "tool".equals(usage.kind()) ? "" : usage.kind() + ":";
      table.put(prefix + usage.name(), column.apply(usage));
    }
    return table;
  }

  @Override
  public boolean isHealthy() {
    return controls.isHealthy();
  }

  @Override
  public boolean isReadOnly() {
    return controls.isReadOnly();
  }

  @Override
  public void setReadOnly(boolean readOnly) {
    controls.readOnly(readOnly);
  }

  @Override
  public Map<String, Long> getCalls() {
    return table(Usage::calls);
  }

  @Override
  public Map<String, Long> getErrors() {
    return table(Usage::errors);
  }

  @Override
  public Map<String, Long> getRefusals() {
    return table(Usage::refusals);
  }

  @Override
  public Map<String, Long> getTotalMillis() {
    return table(usage -> usage.totalTime().toMillis());
  }

  @Override
  public Map<String, Map<Long, Long>> getLatencyHistograms() {
    return table(
        usage -> {
          Map<Long, Long> histogram = new TreeMap<>();
          usage.histogram().forEach((bound, count) -> histogram.put(bound.toNanos() / 1000, count));
          return histogram;
        });
  }

  @Override
  public long getMemoryBytes() {
    return controls.memoryBytes();
  }

  @Override
  public long getAuditRecordsLost() {
    return controls.auditRecordsLost();
  }

  @Override
  public String getUsageReport() {
    return controls.usageReport();
  }

  @Override
  public void disable(String name) {
    controls.disable(name);
  }

  @Override
  public void enable(String name) {
    controls.enable(name);
  }
}
