package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** How one tool, resource or prompt has been used on this replica since it was added. */
public final class Usage {
  private final Map<String, Object> row;

  Usage(Map<String, Object> row) {
    this.row = row;
  }

  /** {@code tool}, {@code resource} or {@code prompt}. */
  public String kind() {
    return (String) row.get("kind");
  }

  /** Its name. */
  public String name() {
    return (String) row.get("name");
  }

  /** Whether it is switched on. */
  public boolean enabled() {
    return (Boolean) row.get("enabled");
  }

  /** All calls that have ended, errors and refusals included. */
  public long calls() {
    return number("calls").longValue();
  }

  /** Calls that failed or passed their deadline. */
  public long errors() {
    return number("errors").longValue();
  }

  /** Calls that a rule, a limit, their arguments or their user kept from running. */
  public long refusals() {
    return number("refusals").longValue();
  }

  /** Calls that are running now. */
  public int running() {
    return number("running").intValue();
  }

  /** Calls that are waiting now. */
  public int queued() {
    return number("queued").intValue();
  }

  /** Calls that reached the method, which are those that the times below cover. */
  public long timedCalls() {
    List<Number> counts = Json.asList(row.get("cumulative"));
    return counts.get(counts.size() - 1).longValue();
  }

  /** The time that those calls took in all, with any wait in a queue. */
  public Duration totalTime() {
    return Duration.ofNanos(Math.round(number("totalSeconds").doubleValue() * 1e9));
  }

  /** For each of a fixed list of times, how many of those calls took no longer. */
  public SortedMap<Duration, Long> histogram() {
    List<Number> bounds = Json.asList(row.get("boundsMicros"));
    List<Number> counts = Json.asList(row.get("cumulative"));
    SortedMap<Duration, Long> histogram = new TreeMap<>();
    for (int i = 0; i < bounds.size(); i++) {
      histogram.put(Duration.ofNanos(bounds.get(i).longValue() * 1000), counts.get(i).longValue());
    }
    return histogram;
  }

  private Number number(String key) {
    return (Number) row.get(key);
  }

  @Override
  public String toString() {
    double mean = totalTime().toNanos() / 1e6 / Math.max(1, timedCalls());
    return String.format(
        Locale.ROOT,
        "%s: %d called, %d failed, %d refused, %.1f ms on average",
        name(),
        calls(),
        errors(),
        refusals(),
        mean);
  }
}
