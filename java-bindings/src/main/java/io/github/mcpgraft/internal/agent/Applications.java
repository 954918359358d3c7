package io.github.mcpgraft.internal.agent;

import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.toolfile.Contents;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Chooses which of the JVM's applications gets the server, and hands it over. */
final class Applications {
  private static final String FILTER = ServerLoader.OURS + "agent";
  private static final List<String> TOMCATS_OWN =
      Arrays.asList("manager", "host-manager", "docs", "examples");

  private final Path toolFile;

  /** The filters of the WARs that run, with their context paths. */
  private final Map<Object, String> running = new ConcurrentHashMap<>();

  /** Boot's own container needs no hook, and any other in its JVM is some library's. */
  private volatile boolean isBoot;

  Applications(Path toolFile) {
    this.toolFile = toolFile;
  }

  void attachToBoot(Object context) {
    // Spring Cloud makes contexts that serve nothing, and a WAR's is its container's to attach to.
    if (Reflect.is(context.getClass(), "org.springframework.web.context.WebApplicationContext")
        && Reflect.call(context, "getServletContext") == null) {
      isBoot = true;
      ClassLoader application = (ClassLoader) Reflect.call(context, "getClassLoader");
      new ServerLoader(application).create("spring.AgentBeans", context, toolFile);
    } else if (context.getClass().getSimpleName().contains("Reactive")) {
      System.err.println(
          "mcp-graft: the agent serves only servlet applications, and this one is reactive.");
    }
  }

  /** A new filter to go first, which supplies one to go last; null if this WAR is not served. */
  Supplier<?> filterFor(Object servletContext) {
    // Jetty 6 initialises again whenever a mapping changes.
    if (isBoot
        || servletContext == null
        || filterOf(servletContext) != null
        || !isWanted(servletContext)) {
      return null;
    }
    boolean isJakarta = Reflect.is(servletContext.getClass(), "jakarta.servlet.ServletContext");
    Consumer<Object> onDestroy =
        destroyed -> {
          running.remove(destroyed);
          Filters.call(servletContext, "removeAttribute", FILTER);
        };
    Supplier<?> filter =
        (Supplier<?>)
            new ServerLoader(Thread.currentThread().getContextClassLoader())
                .create(
                    "internal.servlet." + (isJakarta ? "jakarta." : "") + "AgentFilter",
                    servletContext,
                    toolFile,
                    onDestroy);
    Filters.call(servletContext, "setAttribute", FILTER, filter);
    return filter;
  }

  /** The one that {@link #filterFor} gave, until it is destroyed. */
  static Supplier<?> filterOf(Object servletContext) {
    return servletContext == null
        ? null
        : (Supplier<?>) Filters.call(servletContext, "getAttribute", FILTER);
  }

  private boolean isWanted(Object servletContext) {
    String path = pathOf(servletContext);
    String named =
        new Contents(toolFile).entryPointSettings(Collections.emptyList()).get("application");
    if (named == null) {
      boolean isWelcomePage =
          path.isEmpty()
              && Filters.call(servletContext, "getResource", "/tomcat.css") != null
              && Filters.call(servletContext, "getResourcePaths", "/WEB-INF/lib/") == null;
      return !isWelcomePage && !TOMCATS_OWN.contains(path);
    }
    boolean matches =
        named
            .trim()
            .replaceAll("(?i)^/+|/+$|\\.war$", "")
            .replaceFirst("^ROOT$", "")
            .equalsIgnoreCase(path);
    if (!matches) {
      Filters.call(
          servletContext,
          "log",
          "MCP is not served at /"
              + path
              + ", as "
              + toolFile
              + " names the application "
              + named
              + ".");
    }
    return matches;
  }

  private static String pathOf(Object servletContext) {
    return ((String) Reflect.call(servletContext, "getContextPath")).replaceFirst("^/", "");
  }

  /** Starts the server, once the application's servlets have. */
  @SuppressWarnings("unchecked")
  synchronized void start(Object servletContext) {
    Object filter = filterOf(servletContext);
    if (filter == null || running.put(filter, "/" + pathOf(servletContext)) != null) {
      return;
    }
    Set<String> paths = new TreeSet<>(running.values());
    if (paths.size() == 1) {
      ((Runnable) filter).run();
      return;
    }
    // Which of them comes first is chance, so none is served.
    String why =
        "MCP is off, since the container runs "
            + paths
            + " and "
            + toolFile
            + " does not say which to serve."
            + " Add a line such as \"application: "
            + paths.iterator().next()
            + "\", and restart.";
    running.keySet().forEach(each -> ((Consumer<String>) each).accept(why));
  }
}
