package io.github.mcpgraft.internal.toolfile;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.shiro.ShiroUsers;
import io.github.mcpgraft.spring.SpringUsers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.shiro.mgt.SecurityManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.authority.SimpleGrantedAuthority;
import org.springframework.security.core.userdetails.UserDetails;

/** From a principal to a user. Each framework has a class, which loads only where it is present. */
final class FrameworkUsers {
  private FrameworkUsers() {}

  static final class Spring {
    private Spring() {}

    /** Null if the principal says that it could not sign in. */
    static HostUser of(Object principal, Object authorities) {
      if (principal instanceof Authentication) {
        return SpringUsers.of((Authentication) principal);
      }
      if (principal instanceof UserDetails) {
        HostUser user = SpringUsers.from(name -> (UserDetails) principal).apply("");
        if (user == null || authorities == null) {
          return user;
        }
      }
      List<GrantedAuthority> granted = new ArrayList<>();
      for (Object one :
          authorities == null ? Collections.emptyList() : (Collection<?>) authorities) {
        granted.add(
            one instanceof GrantedAuthority
                ? (GrantedAuthority) one
                : new SimpleGrantedAuthority(Choices.code(one)));
      }
      return SpringUsers.of(new UsernamePasswordAuthenticationToken(principal, null, granted));
    }
  }

  static final class Shiro {
    private Shiro() {}

    static BiFunction<Object, Object, HostUser> of(Beans beans) {
      SecurityManager manager = beans.find(SecurityManager.class.getName(), SecurityManager.class);
      return (principal, account) -> ShiroUsers.from(manager, name -> principal).apply("");
    }
  }
}
