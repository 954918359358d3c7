package io.github.mcpgraft.hosts;

import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UsernameNotFoundException;

/** Sample users: alice is an administrator, and each other account is as its name says. */
final class Accounts {
  static final String PASSWORD = "sample-password";

  private Accounts() {}

  static UserDetails load(String name) {
    if (name.equals("unknown")) {
      throw new UsernameNotFoundException(name);
    }
    return User.withUsername(name)
        .password("{noop}" + PASSWORD)
        .roles(name.equals("alice") ? "ADMIN" : "STAFF")
        .disabled(name.equals("disabled"))
        .accountLocked(name.equals("locked"))
        .accountExpired(name.equals("expired"))
        .credentialsExpired(name.equals("outdated"))
        .build();
  }

  static String keyOf(String name) {
    return "the-sample-key-of-" + name;
  }

  static String current() {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    return user == null ? "nobody" : user.getName();
  }
}
