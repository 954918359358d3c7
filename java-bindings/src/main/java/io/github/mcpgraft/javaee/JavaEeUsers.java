package io.github.mcpgraft.javaee;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.identity.WildFlySecurity;
import java.util.function.Function;

/** The container's users, for {@link io.github.mcpgraft.McpServer.Builder#runAs}. */
public final class JavaEeUsers {
  private JavaEeUsers() {}

  /**
   * Runs as the user of the caller's name in the application's security domain, with the roles that
   * a login would give. A name that the domain lacks, or would not let sign in, is refused.
   *
   * <p>It needs WildFly, and on another server throws an exception that says what to choose.
   */
  public static Function<String, HostUser> fromContainer() {
    return WildFlySecurity.users();
  }
}
