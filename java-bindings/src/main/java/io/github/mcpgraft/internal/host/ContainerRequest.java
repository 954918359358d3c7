package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.call.HostExchange;
import java.security.Principal;

/** What a container knows of a request's user, the same for javax and jakarta. */
public interface ContainerRequest {
  /** The request behind an exchange, or null unless it is being served on this thread. */
  static ContainerRequest of(HostExchange exchange) {
    return exchange == null ? null : exchange.unwrap(ContainerRequest.class);
  }

  /** Who the container, or a filter that ran for this very request, has signed in; or null. */
  Principal principal();

  /** Whether the application's filters have surely all run, which a filter of ours cannot know. */
  boolean hasPassedFilters();

  /** The client's HTTP session, or null. */
  Object session();

  /** Whether that user has a role of the container's; false off the request's thread. */
  boolean hasRole(String role);
}
