package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.internal.spec.RequestLine;
import java.util.Collection;
import java.util.function.Predicate;

/** Where our requests enter the container. */
interface Entrance {
  /** Such as {@code http://127.0.0.1:40123}. */
  String origin();

  /** The roles that the container's own rules name. */
  Collection<String> roles();

  /** Whether those rules refuse a user who holds the roles that pass a test. */
  boolean refuses(RequestLine line, Predicate<String> holds);

  /** Whether the requests need threads of the pool that also serves MCP's. */
  boolean sharesThreads();

  void close();
}
