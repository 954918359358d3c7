package io.github.mcpgraft;

import io.github.mcpgraft.internal.invoke.Endpoint;
import java.util.Map;

/** How clients reach a server. Use one of the jar's own; these methods are for the server alone. */
public interface ServerTransport {
  /** The engine's settings for this transport; {@code kind} is stdio, http, sse or container. */
  Map<String, Object> settings();

  /** Hands the transport its server, once that is registered. */
  void attach(Endpoint endpoint);
}
