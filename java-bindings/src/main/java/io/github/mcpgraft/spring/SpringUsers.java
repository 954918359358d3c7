package io.github.mcpgraft.spring;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.identity.SpringSecurityUser;
import java.util.function.Function;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;

/** Spring Security's users, for {@link io.github.mcpgraft.McpServer.Builder#runAs}. */
public final class SpringUsers {
  private SpringUsers() {}

  /** Loads the user of the caller's name. One who could not sign in is refused. */
  public static Function<String, HostUser> from(UserDetailsService users) {
    return name -> {
      UserDetails user;
      try {
        user = users.loadUserByUsername(name);
      } catch (UsernameNotFoundException unknown) {
        return null;
      }
      return user != null && isActive(user)
          ? of(new UsernamePasswordAuthenticationToken(user, null, user.getAuthorities()))
          : null;
    };
  }

  /** The user of an authentication that you have built and checked yourself. */
  public static HostUser of(Authentication authentication) {
    return new SpringSecurityUser(authentication);
  }

  private static boolean isActive(UserDetails user) {
    return user.isEnabled()
        && user.isAccountNonLocked()
        && user.isAccountNonExpired()
        && user.isCredentialsNonExpired();
  }
}
