package io.github.mcpgraft.internal.servlet;

import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.deploy.Deployment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletContext;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;

/**
 * The agent's entry into a WAR: the filter ahead of the application's own. The agent lives in
 * another class loader, so it reaches this through the JDK's interfaces.
 */
final class AgentFilter implements Filter, Supplier<Filter>, Runnable, Consumer<String> {
  /** The attribute by which the agent knows that the application has a server of its own. */
  static final String ENTRY_STARTED = "mcpgraft.entry";

  private final WebEntry entry = new WebEntry();
  private final ServletContext context;
  private final Path toolFile;
  private final Consumer<Object> onDestroy;

  AgentFilter(ServletContext context, Path toolFile, Consumer<Object> onDestroy) {
    this.context = context;
    this.toolFile = toolFile;
    this.onDestroy = onDestroy;
  }

  /** Starts the server. */
  @Override
  public void run() {
    if (context.getAttribute(ENTRY_STARTED) != null) {
      entry.deployment.unmount();
      Log.MAIN.warn(
          "The application has an entry class, so the agent stays out. To give that the file, set"
              + " -Dmcp.tool-file="
              + toolFile
              + " in place of the agent.");
      return;
    }
    entry.start(
        context,
        Collections.emptyEnumeration(),
        name -> name.equals("mcp.tool-file") ? toolFile.toString() : null,
        builder -> {});
  }

  /** Stops serving, for this reason. */
  @Override
  public void accept(String why) {
    entry.deployment.close();
    Log.MAIN.error(why, null);
  }

  /** The filter behind the application's own, which answers where its login is used. */
  @Override
  public Filter get() {
    return new Last();
  }

  @Override
  public void init(FilterConfig config) {}

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!InnerRequests.serve(request, response, chain)) {
      serve(false, request, response, chain);
    }
  }

  private void serve(
      boolean last, ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Deployment deployment = entry.deployment;
    boolean answers = deployment.isMounted() && last == deployment.isBehindFilters();
    if (!answers || !entry.mount.serveBelow(deployment.path(), request, response)) {
      chain.doFilter(request, response);
    }
  }

  @Override
  public void destroy() {
    onDestroy.accept(this);
    entry.deployment.close();
    context.removeAttribute(ENTRY_STARTED);
  }

  private final class Last implements Filter {
    @Override
    public void init(FilterConfig config) {}

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      serve(true, request, response, chain);
    }

    @Override
    public void destroy() {}
  }
}
