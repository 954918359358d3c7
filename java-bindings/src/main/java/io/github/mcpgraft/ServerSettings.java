package io.github.mcpgraft;

import io.github.mcpgraft.internal.invoke.Registration;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * The base of the server's builder, whose methods are grouped in one class for each subject.
 *
 * @param <B> the builder
 */
public abstract class ServerSettings<B extends ServerSettings<B>> {
  final Registration registration = new Registration();

  ServerSettings() {}

  @SuppressWarnings("unchecked")
  final B self() {
    return (B) this;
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
    registration.shutdownGrace = grace;
    return self();
  }

  /** Adds a hook around every call. The first one added is outermost. */
  public B aroundCall(AroundCall hook) {
    registration.hooks.add(hook);
    return self();
  }
}
