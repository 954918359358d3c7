package io.github.mcpgraft;

import io.github.mcpgraft.internal.spec.TransportSpec;

/** Only the HTTP+SSE transport of 2024-11-05, at {@code /sse}, on a port of its own. */
public final class SseServerTransport extends ListeningTransport<SseServerTransport> {
  /** Listens on loopback. Port 0 picks a free one. */
  public SseServerTransport(int port) {
    this(LOOPBACK, port);
  }

  /** Listens on this address; {@code 0.0.0.0} is all of them. */
  public SseServerTransport(String host, int port) {
    super(TransportSpec.Type.SSE, host, port);
  }
}
