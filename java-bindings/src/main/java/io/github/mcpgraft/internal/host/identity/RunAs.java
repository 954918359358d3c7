package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import java.util.function.Function;

/** Runs each call as the host's user of the caller's name. */
public final class RunAs implements AroundCall {
  private final Function<String, ? extends HostUser> users;

  /** {@code users} gives null for a caller who has no usable account. */
  public RunAs(Function<String, ? extends HostUser> users) {
    this.users = users;
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    HostCall call = HostCall.of(invocation);
    // The request may carry the cookies of some other user than the caller.
    call.hideSession();
    // By a stage's second step the method has run, so it is too late to refuse.
    HostUser user = call.user() != null ? call.user() : users.apply(invocation.callerName());
    if (user == null) {
      throw new Denial(
          "The caller \""
              + invocation.callerName()
              + "\" has no active account in this application, so the call was not run.");
    }
    try (AutoCloseable shown =
        user instanceof WildFlySecurity.User
            ? ((WildFlySecurity.User) user).showOnRequest()
            : null) {
      call.proceedAs(user, invocation);
    }
  }
}
