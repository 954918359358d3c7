package io.github.mcpgraft.micrometer;

import io.github.mcpgraft.Controls;
import io.github.mcpgraft.Usage;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/**
 * A server's metrics in Micrometer: {@code new McpMetrics(server.controls()).bindTo(registry)}. The
 * meters read the engine's counts when they are published, so a call pays nothing for them.
 */
public final class McpMetrics implements MeterBinder, AutoCloseable {
  /** One publication reads every meter, and should ask the engine only about once. */
  private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Controls controls;
  private final List<Binding> bindings = new CopyOnWriteArrayList<>();

  /** The metrics of the server that has these controls. */
  public McpMetrics(Controls controls) {
    this.controls = controls;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Binding binding = new Binding(registry);
    bindings.add(binding);
    binding.read();
  }

  /** Removes the meters from their registries. */
  @Override
  public void close() {
    bindings.forEach(binding -> binding.meters.forEach(binding.registry::remove));
  }

  /** The meters in one registry. Each function holds its binding, since a meter holds it weakly. */
  private final class Binding {
    final MeterRegistry registry;
    final Queue<Meter> meters = new ConcurrentLinkedQueue<>();
    private final Map<Tags, Usage> latest = new ConcurrentHashMap<>();
    private volatile long readAt;

    Binding(MeterRegistry registry) {
      this.registry = registry;
    }

    /** Also finds the tools that have been added since the last time. */
    void read() {
      readAt = System.nanoTime();
      for (Usage usage : controls.usage()) {
        Tags tags = Tags.of("kind", usage.kind(), "name", usage.name());
        if (latest.put(tags, usage) == null) {
          register(tags, usage);
        }
      }
      readAt = System.nanoTime();
    }

    private Usage usage(Tags tags) {
      try {
        if (System.nanoTime() - readAt > FRESH_NANOS) {
          read();
        }
      } catch (IllegalStateException ignored) {
        // The server has closed, so its last figures stand.
      }
      return latest.get(tags);
    }

    private ToDoubleFunction<Binding> reader(Tags tags, ToDoubleFunction<Usage> figure) {
      return unused -> figure.applyAsDouble(usage(tags));
    }

    private void register(Tags tags, Usage first) {
      meters.add(counter("mcp.calls", tags, Usage::calls));
      meters.add(counter("mcp.errors", tags, Usage::errors));
      meters.add(counter("mcp.refusals", tags, Usage::refusals));
      meters.add(gauge("mcp.running", tags, reader(tags, Usage::running)));
      meters.add(gauge("mcp.queued", tags, reader(tags, Usage::queued)));
      meters.add(
          FunctionTimer.builder(
                  "mcp.duration",
                  this,
                  binding -> binding.usage(tags).timedCalls(),
                  reader(tags, usage -> usage.totalTime().toNanos()),
                  TimeUnit.NANOSECONDS)
              .tags(tags)
              .register(registry));
      // Named as Micrometer names a timer's own buckets, which take no counts from outside.
      for (Duration bound : first.histogram().keySet()) {
        Tags bucket = tags.and("le", Double.toString(bound.toNanos() / 1e9));
        meters.add(
            gauge(
                "mcp.duration.histogram",
                bucket,
                reader(tags, usage -> usage.histogram().get(bound))));
      }
      meters.add(
          gauge("mcp.duration.histogram", tags.and("le", "+Inf"), reader(tags, Usage::timedCalls)));
    }

    private Meter counter(String name, Tags tags, ToDoubleFunction<Usage> figure) {
      return FunctionCounter.builder(name, this, reader(tags, figure))
          .tags(tags)
          .register(registry);
    }

    private Meter gauge(String name, Tags tags, ToDoubleFunction<Binding> reader) {
      return Gauge.builder(name, this, reader).tags(tags).register(registry);
    }
  }
}
