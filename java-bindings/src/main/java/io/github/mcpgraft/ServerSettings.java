package io.github.mcpgraft;

import io.github.mcpgraft.internal.invoke.Registration;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/**
 * The base of the server's builder, whose methods are grouped in one class for each subject.
 *
 * @param <B> the builder
 */
public abstract class ServerSettings<B extends ServerSettings<B>> {
  final Registration registration = new Registration();

  /** Set by {@code register()}, after which a setting would have no effect. */
  volatile boolean used;

  /** The thread on which the server's catalogue is adding through this builder, or null. */
  volatile Thread adding;

  ServerSettings() {}

  @SuppressWarnings("unchecked")
  final B self() {
    checkOpen();
    return (B) this;
  }

  /** Every setting ends in this. One that a running server would see begins with it too. */
  final void checkOpen() {
    if (used && adding != Thread.currentThread()) {
      throw new IllegalStateException(
          "This builder has made its server, so the setting would have no effect. Give it before"
              + " register(), or use the server's catalogue() or controls().");
    }
  }

  /** Adds this subject's settings, definitions and problems. An override calls its parent first. */
  void contribute() {}

  /**
   * Shares state with other replicas through Redis or Valkey, at a URL such as {@code
   * redis://host:6379} or, with TLS, {@code rediss://user:password@host:6379/0}.
   */
  public B sharedStore(String url) {
    return storeSetting("url", url);
  }

  /**
   * Starts every key in the shared store; {@code mcp-graft} unless set. Each service needs its own.
   */
  public B sharedStorePrefix(String prefix) {
    return storeSetting("prefix", prefix);
  }

  /** Trusts the authorities in this PEM file, in place of the public ones, for the shared store. */
  public B sharedStoreTrust(Path authorities) {
    return storeSetting("trust", authorities.toString());
  }

  private B storeSetting(String name, String value) {
    Map<String, Object> store = registration.settings("store");
    store.putIfAbsent("url", "");
    store.putIfAbsent("prefix", "mcp-graft");
    store.put(name, value == null ? "" : value);
    return self();
  }

  /** How long closing waits for running calls; ten seconds unless set. */
  public B shutdownGrace(Duration grace) {
    checkOpen();
    if (grace == null || grace.isNegative() || grace.toDays() > 366) {
      registration.problem("shutdownGrace must be from zero to a year, but is " + grace + ".");
    } else {
      registration.shutdownGrace = grace;
    }
    return self();
  }

  /** Adds a hook around every call. The first one added is outermost. */
  public B aroundCall(AroundCall hook) {
    checkOpen();
    registration.hooks.add(Objects.requireNonNull(hook, "hook"));
    return self();
  }
}
