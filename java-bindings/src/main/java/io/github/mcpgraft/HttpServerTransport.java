package io.github.mcpgraft;

import io.github.mcpgraft.internal.spec.TransportSpec;

/** Streamable HTTP at {@code /mcp} and HTTP+SSE at {@code /sse}, on a port of its own. */
public final class HttpServerTransport extends ListeningTransport<HttpServerTransport> {
  /** Listens on loopback. Port 0 picks a free one. */
  public HttpServerTransport(int port) {
    this(LOOPBACK, port);
  }

  /** Listens on this address; {@code 0.0.0.0} is all of them. */
  public HttpServerTransport(String host, int port) {
    super(TransportSpec.Type.HTTP, host, port);
  }
}
