package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.identity.SpringSecurityUser;
import io.github.mcpgraft.internal.host.web.WebApplication;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a filter in each of Spring Security's chains, where a login would go. It makes a ticket's
 * user the request's, and does nothing for any other request.
 */
final class SpringSecurityChains {
  private static final String WEB = "org.springframework.security.web.";
  private static final String[] CONTEXT_FILTERS = {
    WEB + "context.SecurityContextPersistenceFilter", WEB + "context.SecurityContextHolderFilter"
  };

  /** A new login would count against the user's limit of sessions, and might end a real one. */
  private static final String SESSION_FILTER_HAS_RUN =
      "__spring_security_session_mgmt_filter_applied";

  /** In the order in which a request is matched. */
  final List<Object> chains = new ArrayList<>();

  private final Methods methods = new Methods();
  private final Object issuer;
  private final List<Runnable> undoing = new ArrayList<>();

  SpringSecurityChains(WebApplication application, Object issuer) {
    this.issuer = issuer;
    List<Object> proxies = application.beans(WEB + "FilterChainProxy");
    application
        .beans(WEB + "debug.DebugFilter")
        .forEach(debug -> proxies.add(methods.call(debug, "getFilterChainProxy")));
    for (Object proxy : proxies) {
      ((List<?>) methods.call(proxy, "getFilterChains"))
          .stream().filter(chain -> !chains.contains(chain)).forEach(chains::add);
    }
  }

  void install() {
    for (Object chain : chains) {
      List<Object> filters = filtersOf(chain);
      if (filters.isEmpty()) {
        continue;
      }
      Class<?> type =
          Reflect.supertype(
              filters.get(0).getClass(), "javax.servlet.Filter", "jakarta.servlet.Filter");
      Object ours =
          Methods.implement(
              type, (method, given) -> method.getName().equals("doFilter") ? filter(given) : null);
      int place = 0;
      for (int i = 0; i < filters.size(); i++) {
        place = Reflect.is(filters.get(i).getClass(), CONTEXT_FILTERS) ? i + 1 : place;
        if (Reflect.is(filters.get(i).getClass(), WEB + "csrf.CsrfFilter")) {
          exempt(filters.get(i));
        }
      }
      filters.add(place, ours);
      replace(chain, filters);
      undoing.add(
          () -> {
            List<Object> rest = filtersOf(chain);
            rest.remove(ours);
            replace(chain, rest);
          });
    }
  }

  List<Object> filtersOf(Object chain) {
    return new ArrayList<>((List<?>) methods.call(chain, "getFilters"));
  }

  /**
   * The list is replaced and not changed: a request that is on its way through it would skip one.
   */
  private static void replace(Object chain, List<Object> filters) {
    Field field = Methods.field(chain, "filters");
    if (field == null) {
      throw new IllegalStateException(
          "A user cannot be signed in through "
              + chain.getClass().getName()
              + ". Use endpointHeader(...).");
    }
    try {
      field.set(chain, filters);
    } catch (IllegalAccessException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** No other site can forge a ticket. The filter still runs, since later ones read its token. */
  private void exempt(Object csrf) {
    Object matcher = Methods.read(csrf, "requireCsrfProtectionMatcher");
    Object narrower =
        Methods.implement(
            Reflect.load(WEB + "util.matcher.RequestMatcher", csrf.getClass()),
            (method, given) ->
                method.getName().equals("matches") && Ticket.of(given[0], issuer, methods) != null
                    ? (Object) false
                    : Reflect.invoke(method, matcher, given));
    methods.call(csrf, "setRequireCsrfProtectionMatcher", narrower);
    undoing.add(
        () -> {
          if (Methods.read(csrf, "requireCsrfProtectionMatcher") == narrower) {
            methods.call(csrf, "setRequireCsrfProtectionMatcher", matcher);
          }
        });
  }

  private Object filter(Object[] given) {
    Object request = given[0];
    Ticket ticket = Ticket.of(request, issuer, methods);
    HostUser user = ticket == null ? null : ticket.visitor.user;
    if (user == null || (ticket.visitor.hasOwnLogin && !(user instanceof SpringSecurityUser))) {
      return methods.call(given[2], "doFilter", request, given[1]);
    }
    methods.call(request, "setAttribute", SESSION_FILTER_HAS_RUN, true);
    // Before version 6, this wrapper would store the user in a session when the response commits.
    if (Reflect.is(
        given[1].getClass(), WEB + "context.SaveContextOnUpdateOrErrorResponseWrapper")) {
      methods.call(given[1], "disableSaveOnResponseCommitted");
    }
    try (AutoCloseable entered = user.enter()) {
      return methods.call(given[2], "doFilter", request, given[1]);
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    }
  }

  void remove() {
    undoing.forEach(Runnable::run);
    undoing.clear();
  }
}
