package io.github.mcpgraft;

import java.security.Principal;

/**
 * One of the host application's own users, as whom a tool runs. Spring Security's and Shiro's are
 * ready-made; implement this for a login of your own.
 *
 * @see McpServer.Builder#runAs
 */
public interface HostUser {
  /** What servlet code sees as the request's principal. */
  Principal principal();

  /** Whether the host has granted this user the role or permission. */
  boolean hasAuthority(String authority);

  /**
   * Makes this the current thread's user.
   *
   * @return puts back whatever the thread had before
   */
  AutoCloseable enter();
}
