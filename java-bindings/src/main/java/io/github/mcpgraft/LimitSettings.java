package io.github.mcpgraft;

import io.github.mcpgraft.internal.safety.Section;
import java.time.Duration;

/**
 * The limits that protect the host. Past one, the caller gets a quick, clear refusal. The last
 * quarter of each is kept for callers who hold little, so that none can shut out another.
 *
 * @param <B> the builder
 */
public abstract class LimitSettings<B extends LimitSettings<B>> extends AccessSettings<B> {
  private final Section limits = guard.section("limits");

  LimitSettings() {}

  @Override
  void contribute() {
    super.contribute();
    limits.put("longWork", registration.async);
    limits.put("maxHeap", Runtime.getRuntime().maxMemory());
  }

  /** Calls a second for each caller. Unless set, the limit is 6,000 calls a minute. */
  public B rateLimit(int callsPerSecond) {
    return rateLimit(callsPerSecond, Duration.ofSeconds(1));
  }

  /** Calls in a period for each caller, all of which may come at once. */
  public B rateLimit(int calls, Duration period) {
    limits.rate(calls, period);
    return self();
  }

  /**
   * How many calls run at once; 64 unless set, and at most 200. One caller may give a tool with no
   * limit of its own 32 of them, or half if that is more.
   */
  public B maxConcurrent(int calls) {
    limits.number("maxConcurrent", "maxConcurrent", calls, 1);
    return self();
  }

  /** How many calls wait for each tool, and for the server; 1,024 unless set. */
  public B maxQueued(int calls) {
    limits.number("maxQueued", "maxQueued", calls, 0);
    return self();
  }

  /**
   * How long a call waits in a queue; ten seconds unless set. A container's thread waits only if
   * other callers hold every permit.
   */
  public B queueTimeout(Duration timeout) {
    limits.duration("queueTimeout", "queueTimeout", timeout);
    return self();
  }

  /**
   * How many of a container's threads may serve requests at once; unless set, 64 or a third more
   * than {@link #maxConcurrent}.
   */
  public B maxRequestThreads(int threads) {
    limits.number("maxRequestThreads", "maxRequestThreads", threads, 1);
    return self();
  }

  /**
   * How long a call may take before its caller is told so and its cancellation flag is set. Unless
   * set, a minute; an hour for tasks and under {@link McpServer#async}.
   */
  public B timeout(Duration timeout) {
    limits.duration("timeout", "timeout", timeout);
    return self();
  }

  /** The largest request; 4 MiB unless set. */
  public B maxBodyBytes(int bytes) {
    limits.number("maxBodyBytes", "maxBody", bytes, 1);
    return self();
  }

  /** How long a request's body may take to arrive; 15 seconds unless set. */
  public B bodyTimeout(Duration timeout) {
    limits.duration("bodyTimeout", "bodyTimeout", timeout);
    return self();
  }

  /**
   * The memory, on the heap or off it, that bodies, arguments, replies, streams and stored state
   * may take at once. Unless set, half as much as the heap, and at most 1 GiB.
   */
  public B maxMemoryBytes(long bytes) {
    limits.number("maxMemoryBytes", "maxMemory", bytes, 1);
    return self();
  }
}
