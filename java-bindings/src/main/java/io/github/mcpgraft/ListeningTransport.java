package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Endpoint;
import io.github.mcpgraft.internal.invoke.NativeServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/**
 * A transport with a port of its own.
 *
 * @param <T> the transport
 */
public abstract class ListeningTransport<T extends ListeningTransport<T>>
    implements ServerTransport {
  static final String LOOPBACK = "127.0.0.1";

  private final Map<String, Object> settings;
  private final int askedPort;
  private volatile NativeServer server;

  ListeningTransport(String kind, String host, int port) {
    if (port < 0 || port > 65535) {
      throw new IllegalArgumentException("The port must be from 0 to 65535, but was " + port + ".");
    }
    askedPort = port;
    settings =
        Json.object("kind", kind, "host", Objects.requireNonNull(host, "host"), "port", port);
    idleTimeout(Duration.ofSeconds(75));
    maxConnections(10_000);
  }

  /** Serves HTTPS only, with a PEM certificate chain and its unencrypted PEM key. */
  public final T tls(Path certificateChain, Path privateKey) {
    return set(
        "tls",
        Json.object("certificate", certificateChain.toString(), "key", privateKey.toString()));
  }

  /**
   * Closes a connection that sends no whole request head, or takes nothing of a response, for this
   * long. 75 seconds unless set, which outlasts the idle connections of common proxies.
   */
  public final T idleTimeout(Duration timeout) {
    return set("idleMillis", positive("idleTimeout", timeout.toMillis()));
  }

  /**
   * Answers further connections with 503. 10,000 unless set, and never more than half of the files
   * that the process may open.
   */
  public final T maxConnections(int connections) {
    return set("maxConnections", positive("maxConnections", connections));
  }

  /** The port; if 0 was asked for, the one picked when the server started. */
  public final int port() {
    int bound = server == null ? 0 : server.port();
    return bound == 0 ? askedPort : bound;
  }

  @Override
  public final Map<String, Object> settings() {
    return settings;
  }

  @Override
  public final void attach(Endpoint endpoint) {
    server = (NativeServer) endpoint;
  }

  private static long positive(String setting, long value) {
    if (value <= 0) {
      throw new IllegalArgumentException(setting + " must be above zero.");
    }
    return value;
  }

  @SuppressWarnings("unchecked")
  private T set(String name, Object value) {
    if (server != null) {
      throw new IllegalStateException(
          "This transport has its server, so the setting would have no effect. Give it before"
              + " register().");
    }
    settings.put(name, value);
    return (T) this;
  }
}
