package io.github.mcpgraft;

import io.github.mcpgraft.internal.spec.Section;
import io.github.mcpgraft.internal.spec.TransportSpec;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A transport with a port of its own.
 *
 * @param <T> the transport
 */
public abstract class ListeningTransport<T extends ListeningTransport<T>>
    implements ServerTransport {
  static final String LOOPBACK = "127.0.0.1";

  private final TransportSpec spec;
  private final int askedPort;

  ListeningTransport(TransportSpec.Type type, String host, int port) {
    askedPort = port;
    spec = new TransportSpec(type);
    spec.settings.text("The transport's host", "host", host);
    String fault = "The port must be from 0 to 65535, but was " + port + ".";
    spec.settings.put("port", spec.settings.holds(port >= 0 && port <= 65535, fault) ? port : 0);
    idleTimeout(Duration.ofSeconds(75));
    maxConnections(10_000);
  }

  /** Serves HTTPS only, with a PEM certificate chain and its unencrypted PEM key. */
  public final T tls(Path certificateChain, Path privateKey) {
    return record(
        () -> {
          Section tls = spec.settings.section("tls");
          tls.text("tls", "certificate", certificateChain);
          tls.text("tls", "key", privateKey);
        });
  }

  /**
   * Closes a connection that sends no whole request head, or takes nothing of a response, for this
   * long. 75 seconds unless set, which outlasts the idle connections of common proxies.
   */
  public final T idleTimeout(Duration timeout) {
    return record(
        () -> spec.settings.number("idleTimeout, in ms,", "idleMillis", timeout.toMillis(), 1));
  }

  /**
   * Answers further connections with 503. 10,000 unless set, and never more than half of the files
   * that the process may open.
   */
  public final T maxConnections(int connections) {
    return record(() -> spec.settings.number("maxConnections", "maxConnections", connections, 1));
  }

  /** The port; if 0 was asked for, the one picked when the server started. */
  public final int port() {
    int bound = spec.server == null ? 0 : spec.server.port();
    return bound == 0 ? askedPort : bound;
  }

  @Override
  public final Object link() {
    return spec;
  }

  @SuppressWarnings("unchecked")
  private T record(Runnable setting) {
    if (spec.server != null) {
      throw new IllegalStateException(
          "This transport has its server, so the setting would have no effect. Give it before"
              + " register().");
    }
    setting.run();
    return (T) this;
  }
}
