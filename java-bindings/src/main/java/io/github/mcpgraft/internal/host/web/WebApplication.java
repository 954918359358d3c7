package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.model.Controllers;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Route;
import io.github.mcpgraft.internal.spec.RequestLine;
import io.github.mcpgraft.internal.spec.WebSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The web application whose endpoints are tools: its contexts, and its routes. */
public final class WebApplication {
  private static final String SPRING_CONTEXT = "org.springframework.context.ApplicationContext";

  private static final String PAGES = "org.springframework.web.servlet.FrameworkServlet.CONTEXT.";

  final Methods methods = new Methods();

  private final WebSpec spec;
  private List<Route> routes;

  public WebApplication(WebSpec spec) {
    this.spec = spec;
  }

  /** Its {@code ServletContext}, or null if that is not known. */
  public Object servletContext() {
    for (Object context : spec.contexts) {
      Object found =
          !Reflect.is(context.getClass(), SPRING_CONTEXT)
              ? context
              : Methods.has(context, "getServletContext")
                  ? methods.call(context, "getServletContext")
                  : null;
      if (found != null) {
        // Tomcat gives a listener that was added by code a wrapper, which tells nothing of
        // servlets.
        boolean isWrapped = found.getClass().getName().endsWith("$NoPluggabilityServletContext");
        return isWrapped ? Methods.read(found, "sc") : found;
      }
    }
    return null;
  }

  /** Its Spring contexts and their parents. */
  Set<Object> springContexts() {
    List<Object> candidates = new ArrayList<>(spec.contexts);
    Object servlets = servletContext();
    if (servlets != null) {
      for (Object name :
          Collections.list((Enumeration<?>) methods.call(servlets, "getAttributeNames"))) {
        if (name.toString().startsWith("org.springframework.web.")) {
          candidates.add(methods.call(servlets, "getAttribute", name));
        }
      }
    }
    Set<Object> contexts = new LinkedHashSet<>();
    for (Object candidate : candidates) {
      Object context = candidate;
      while (context != null && Reflect.is(context.getClass(), SPRING_CONTEXT)) {
        contexts.add(context);
        context = methods.call(context, "getParent");
      }
    }
    return contexts;
  }

  /** The Spring beans of a class that the application may lack. */
  public List<Object> beans(String className) {
    List<Object> beans = new ArrayList<>();
    springContexts().forEach(context -> beans.addAll(beans(context, className)));
    return beans;
  }

  Collection<?> beans(Object context, String className) {
    Class<?> type = HostClasses.find(className);
    return type == null
        ? Collections.emptyList()
        : ((Map<?, ?>) methods.call(context, "getBeansOfType", type, false, true)).values();
  }

  /** Every route of Spring MVC and JAX-RS. */
  public synchronized List<Route> routes() {
    if (routes == null) {
      routes = SpringRoutes.of(this);
      routes.addAll(JaxRsRoutes.of(this, spec.resourceClasses));
    }
    return routes;
  }

  /** The route that serves an endpoint, or null. */
  public synchronized Route find(RequestLine line) {
    boolean isFresh = routes == null;
    Route found = best(line);
    if (found == null && !isFresh) {
      routes = null;
      found = best(line);
    }
    List<String> unloaded = found == null ? unloadedPages() : Collections.emptyList();
    if (!unloaded.isEmpty() && isWar()) {
      throw new PagesNotLoaded(unloaded.get(0));
    }
    return found;
  }

  /** Boot has its routes before its servlet is loaded. */
  private boolean isWar() {
    return spec.contexts.stream()
            .anyMatch(context -> !Reflect.is(context.getClass(), SPRING_CONTEXT))
        && routes().stream().allMatch(route -> route.isJaxRs);
  }

  /** The names of the servlets of Spring MVC that have no context yet. */
  public List<String> unloadedPages() {
    List<String> names = new ArrayList<>();
    Optional.ofNullable(servlets())
        .orElse(Collections.emptyMap())
        .forEach(
            (name, servlet) -> {
              if (String.valueOf(methods.call(servlet, "getClassName"))
                      .endsWith("DispatcherServlet")
                  && methods.call(servletContext(), "getAttribute", PAGES + name) == null) {
                names.add(name.toString());
              }
            });
    return names;
  }

  private Route best(RequestLine line) {
    Set<String> given = new HashSet<>();
    line.query.forEach(pair -> Collections.addAll(given, pair[0], pair[0] + "=" + pair[1]));
    Comparator<Route> rank =
        Comparator.<Route>comparingInt(route -> route.path.specificity)
            .thenComparing(route -> given.containsAll(route.conditions))
            .thenComparing(route -> route.conditions.size())
            .thenComparing(route -> route.verb != null)
            .thenComparing(route -> !Controllers.rendersView(route.owner, route.method));
    Route best = null;
    for (String path : inside(line.path.toString())) {
      for (Route route : routes()) {
        if (route.takes(line.verb)
            && route.path.match(path) != null
            && route.conditions.stream()
                .allMatch(one -> !one.matches("[^!]+=.*") || given.contains(one))
            && (best == null || rank.compare(route, best) > 0)) {
          best = route;
        }
      }
    }
    return best;
  }

  /** A path as a framework may see it: whole, inside its servlet's mapping, without an ending. */
  public List<String> inside(String path) {
    List<String> paths = new ArrayList<>(Collections.singleton(path));
    Set<String> mappings = mappings();
    if (mappings == null) {
      paths.add(path.replaceFirst("^/[^/{]+(?=/)", ""));
    } else {
      for (String mapping : mappings) {
        if (mapping.length() > 2 && mapping.endsWith("/*") && isUnder(path, mapping)) {
          paths.add(path.substring(mapping.length() - 2));
        }
      }
    }
    new ArrayList<>(paths).forEach(whole -> paths.add(whole.replaceFirst("(?<=[^/])\\.\\w+$", "")));
    return new ArrayList<>(new LinkedHashSet<>(paths));
  }

  private static boolean isUnder(String path, String mapping) {
    return (path + "/").startsWith(mapping.substring(0, mapping.length() - 1));
  }

  /** Whether a servlet is mapped to this very path, or to its ending. */
  public boolean hasServletFor(String path) {
    Set<String> mappings = mappings();
    return mappings == null
        || mappings.stream()
            .anyMatch(
                one ->
                    one.equals(path) || (one.startsWith("*.") && path.endsWith(one.substring(1))));
  }

  /** The URL patterns of its servlets; null if the container is too old to tell. */
  private Set<String> mappings() {
    Map<?, ?> servlets = servlets();
    if (servlets == null) {
      return null;
    }
    Set<String> mappings = new HashSet<>();
    for (Object servlet : servlets.values()) {
      Collection<?> own = (Collection<?>) methods.call(servlet, "getMappings");
      (own == null ? Collections.emptyList() : own).forEach(one -> mappings.add(one.toString()));
    }
    return mappings;
  }

  private Map<?, ?> servlets() {
    Object context = servletContext();
    try {
      return context == null
          ? Collections.emptyMap()
          : (Map<?, ?>) methods.call(context, "getServletRegistrations");
    } catch (NoSuchMethodError | AbstractMethodError | UnsupportedOperationException unknown) {
      return null;
    }
  }
}
