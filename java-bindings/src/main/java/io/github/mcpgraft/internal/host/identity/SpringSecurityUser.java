package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.HostClasses;
import java.security.Principal;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.springframework.expression.Expression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.userdetails.UserDetails;

/** A user of Spring Security's. */
public final class SpringSecurityUser implements HostUser {
  private final Authentication authentication;

  /** The user whom this stands for. */
  public SpringSecurityUser(Authentication authentication) {
    this.authentication = authentication;
  }

  @Override
  public Principal principal() {
    return authentication;
  }

  @Override
  public boolean hasAuthority(String authority) {
    for (GrantedAuthority granted : authentication.getAuthorities()) {
      if (authority.equals(granted.getAuthority())) {
        return true;
      }
    }
    return false;
  }

  @Override
  public AutoCloseable enter() {
    if (isGlobal()) {
      throw new IllegalStateException(SecurityFramework.SHARED_USER);
    }
    return bind(authentication);
  }

  static boolean isGlobal() {
    return SecurityContextHolder.getContextHolderStrategy()
        .getClass()
        .getName()
        .endsWith(".GlobalSecurityContextHolderStrategy");
  }

  /** The thread's context may be shared with an HTTP session, so it is replaced, never changed. */
  private static AutoCloseable bind(Authentication authentication) {
    SecurityContext before = SecurityContextHolder.getContext();
    SecurityContext during = SecurityContextHolder.createEmptyContext();
    during.setAuthentication(authentication);
    SecurityContextHolder.setContext(during);
    return () -> {
      if (before.getAuthentication() == null) {
        // Even an empty context would pin the application's class loader to this thread.
        SecurityContextHolder.clearContext();
      } else {
        SecurityContextHolder.setContext(before);
      }
    };
  }

  static AroundCall fence() {
    // Without Spring Security's filters it is the host's own that set a user, and they leave no
    // mark.
    boolean filtersMarkRequests =
        HostClasses.find("org.springframework.security.web.FilterChainProxy") != null;
    return invocation -> {
      Authentication found = SecurityContextHolder.getContext().getAuthentication();
      ContainerRequest request = ContainerRequest.of(HostCall.callOf(invocation).exchange());
      boolean ofThisRequest =
          found != null
              && request != null
              && ((!filtersMarkRequests && request.hasPassedFilters())
                  || found instanceof AnonymousAuthenticationToken
                  || isSame(found, request.principal()));
      try (AutoCloseable fenced = bind(ofThisRequest ? found : null)) {
        invocation.proceed();
      }
    };
  }

  /** The request's principal may be the container's, which says nothing of the thread's user. */
  private static boolean isSame(Authentication found, Principal signedIn) {
    return signedIn == found
        || (signedIn != null && Objects.equals(signedIn.getName(), found.getName()));
  }

  static Login loginOf(Principal principal) {
    if (!(principal instanceof Authentication)) {
      return null;
    }
    HostUser user = new SpringSecurityUser((Authentication) principal);
    return new Login(((Authentication) principal).getPrincipal(), user, user);
  }

  static boolean isUserDetails(Object principal) {
    return principal instanceof UserDetails;
  }

  /** What {@code @AuthenticationPrincipal} stands for. */
  static Object detailsOf(Principal principal) {
    return principal instanceof Authentication ? ((Authentication) principal).getPrincipal() : null;
  }

  /** Evaluates that annotation's expression, which is null or empty for the whole principal. */
  static UnaryOperator<Object> partOf(String expression) {
    if (expression == null || expression.isEmpty()) {
      return details -> details;
    }
    Expression parsed = new SpelExpressionParser().parseExpression(expression);
    return details -> details == null ? null : parsed.getValue(details);
  }

  /** The thread's user, or null. */
  static Principal current() {
    Authentication found = SecurityContextHolder.getContext().getAuthentication();
    return found instanceof AnonymousAuthenticationToken ? null : found;
  }
}
