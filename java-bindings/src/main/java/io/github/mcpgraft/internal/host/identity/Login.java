package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.HostUser;

/** A user whom the application's own filters have signed in. */
final class Login {
  /** The framework's or the application's object for the user, from which a name is taken. */
  final Object principal;

  /** The user, for as long as the request lasts and on its thread. */
  final HostUser onRequest;

  /** The user without any tie to the request, which the container reuses. */
  final HostUser elsewhere;

  /** The same user as a Java EE server knows it, or null. It is set before the login is shared. */
  Object inContainer;

  Login(Object principal, HostUser onRequest, HostUser elsewhere) {
    this.principal = principal;
    this.onRequest = onRequest;
    this.elsewhere = elsewhere;
  }
}
