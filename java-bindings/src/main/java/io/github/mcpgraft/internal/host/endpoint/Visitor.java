package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.HostUser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The caller of an endpoint, as the application is to see it. It keeps nothing of the MCP request.
 */
public final class Visitor {
  /** Null if the application gets no user from us. */
  public HostUser user;

  /** The application has signed the caller in, so the caller's own credentials go along. */
  public boolean hasOwnLogin;

  public boolean isSecure;

  /** The {@code Host} that the caller used. */
  String host;

  /** The user is made the thread's ahead of the application's filters. */
  boolean entersFirst;

  /** The container's attributes for a client's certificate. */
  public final Map<String, Object> attributes = new HashMap<>(0);

  /** The user's roles, among those that the container or the handler asks about. */
  public final List<String> roles = new ArrayList<>(0);

  final List<Object> headers = new ArrayList<>(0);
  final List<Object> cookies = new ArrayList<>(0);

  /** Whether the user is one of a login that no framework's filter will show to the request. */
  public boolean isContainersUser;

  /** Makes the user the thread's, where no filter of a framework does so later. */
  public AutoCloseable enter() {
    return entersFirst ? user.enter() : () -> {};
  }
}
