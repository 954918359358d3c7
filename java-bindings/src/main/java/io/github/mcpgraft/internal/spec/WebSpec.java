package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.McpContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** What was said of the web application whose endpoints are tools. */
public final class WebSpec {
  /** Its {@code ServletContext} and its Spring contexts, as far as they are known. */
  public final List<Object> contexts = new CopyOnWriteArrayList<>();

  /** JAX-RS classes that would not be found otherwise. */
  public final List<Class<?>> resourceClasses = new ArrayList<>();

  /** What each request to an endpoint carries, by name. */
  public final Map<String, Function<McpContext, String>> headers = new LinkedHashMap<>();

  public final Map<String, Function<McpContext, String>> cookies = new LinkedHashMap<>();

  /** Endpoints that write need no {@code allowWrites}. */
  public boolean decidesWrites;

  /** Whether a hook may be what tells the application who calls. */
  public boolean issuesCredentials() {
    return !headers.isEmpty() || !cookies.isEmpty();
  }
}
