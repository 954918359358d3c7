package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.invoke.Endpoint;
import io.github.mcpgraft.internal.safety.AuditDelivery;
import io.github.mcpgraft.internal.safety.Jmx;
import io.github.mcpgraft.internal.safety.LoggingContext;
import io.github.mcpgraft.internal.safety.Section;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * What is confirmed, recorded and shown.
 *
 * @param <B> the builder
 */
public abstract class SafetySettings<B extends SafetySettings<B>> extends LimitSettings<B> {
  private final Section audit = guard.section("audit");
  private final Section confirmation = guard.section("confirmation");

  SafetySettings() {
    LoggingContext.ofHost().ifPresent(registration.hooks::add);
  }

  /** Words the confirmation of every destructive tool; see {@link ToolPolicy#confirmation}. */
  public B confirmation(String wording) {
    confirmation.text("confirmation", "wording", wording);
    return self();
  }

  /** How long a user has to confirm a call; five minutes unless set. */
  public B confirmationExpiry(Duration expiry) {
    confirmation.duration("confirmationExpiry", "expiry", expiry);
    return self();
  }

  /** Appends a JSON line for each call. A new file is begun at 100 MiB, and ten are kept. */
  public B auditFile(Path file) {
    return auditFile(file, 100L << 20, 10);
  }

  /** Appends a JSON line for each call. Older files get the endings .1, .2 and so on. */
  public B auditFile(Path file, long maxBytes, int olderFiles) {
    if (audit.given("auditFile", file)
        && audit.atLeast("auditFile's maxBytes", maxBytes, 1)
        && audit.atLeast("auditFile's olderFiles", olderFiles, 1)) {
      String path = file.toAbsolutePath().toString();
      audit.put("file", Json.object("path", path, "maxBytes", maxBytes, "keep", olderFiles));
    }
    return self();
  }

  /** Logs a JSON line for each call to the host's logger {@code mcpgraft.audit}, at INFO. */
  public B auditToLogger() {
    Log log = new Log("mcpgraft.audit");
    registration.onOpen.add(
        engine -> {
          // A container decides for itself when to stop.
          if (!"container".equals(registration.transport)) {
            registration.onClose.add(log.beforeExitCloses(((Endpoint) engine)::close));
          }
        });
    return auditSink(log::info);
  }

  /**
   * Hands a JSON line for each call to {@code sink}, in order, one at a time and off the caller's
   * thread. If it throws, that line is offered again a second later.
   */
  public B auditSink(Consumer<String> sink) {
    audit.add("sinks", registration.add(new AuditDelivery(sink)));
    return self();
  }

  /**
   * Keys the hash of each record's arguments, so that equal arguments hash alike across restarts
   * and replicas. Unless set, each server makes a key of its own.
   */
  public B auditHashKey(String secret) {
    audit.text("auditHashKey", "hashKey", secret);
    return self();
  }

  /** How many bytes of records may wait for a slow or failing sink; 8 MiB unless set. */
  public B auditBacklogBytes(int bytes) {
    audit.number("auditBacklogBytes", "maxBacklog", bytes, 1);
    return self();
  }

  /**
   * Goes on serving when the audit backlog is full, and counts the records that are lost. Otherwise
   * calls are refused until they can be recorded.
   */
  public B auditBestEffort() {
    audit.put("bestEffort", true);
    return self();
  }

  /**
   * Lets these callers read {@code /metrics} below the endpoint, as holders of the scope {@code
   * mcp:metrics} may.
   */
  public B allowMetrics(String... callers) {
    return allow("allowMetrics", "metricsReaders", callers);
  }

  /** Shows the {@link Controls} in JMX as {@code io.github.mcpgraft:type=McpServer,name=NAME}. */
  public B jmx(String name) {
    if (guard.given("jmx", name)) {
      Jmx jmx = new Jmx(name);
      registration.onOpen.add(engine -> engine.execute(() -> jmx.register(new Controls(engine))));
      registration.onClose.add(jmx::unregister);
    }
    return self();
  }

  /** Serves a page at {@code /console} below the endpoint, where a caller can try its tools. */
  public B console() {
    guard.put("console", true);
    return self();
  }
}
