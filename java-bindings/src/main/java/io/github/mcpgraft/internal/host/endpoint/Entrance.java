package io.github.mcpgraft.internal.host.endpoint;

import java.util.Collection;

/** Where our requests enter the container. */
interface Entrance {
  /** Such as {@code http://127.0.0.1:40123}. */
  String origin();

  /** The roles that the container's own rules name. */
  Collection<String> roles();

  /** Whether the requests need threads of the pool that also serves MCP's. */
  boolean sharesThreads();

  void close();
}
