package io.github.mcpgraft.internal.servlet;

import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.internal.deploy.Deployment;
import java.io.IOException;
import java.util.function.Supplier;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import org.springframework.core.Ordered;

/** One of the two filters of {@code @EnableMcp}, which Boot installs because they are beans. */
public final class SpringFilter implements Filter, Ordered, Supplier<ServerTransport> {
  private final Deployment deployment;
  private final ServletMount mount;
  private final boolean last;

  /** The filter ahead of the application's own. */
  public SpringFilter(Deployment deployment) {
    this.deployment = deployment;
    mount = new ServletMount();
    last = false;
  }

  /** The filter behind the application's own. */
  public SpringFilter(SpringFilter first) {
    deployment = first.deployment;
    mount = first.mount;
    last = true;
  }

  @Override
  public ServerTransport get() {
    return mount;
  }

  @Override
  public int getOrder() {
    return last ? LOWEST_PRECEDENCE : HIGHEST_PRECEDENCE;
  }

  @Override
  public void init(FilterConfig config) {}

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!last && InnerRequests.serve(request, response, chain)) {
      return;
    }
    boolean answers = deployment.isMounted() && last == isBehindFilters(request);
    if (!answers || !mount.serveBelow(deployment.path(), request, response)) {
      chain.doFilter(request, response);
    }
  }

  /** A file's URL is its own credential, and would not get past a login or a check for CSRF. */
  private boolean isBehindFilters(ServletRequest request) {
    if (!deployment.isBehindFilters() || !(request instanceof HttpServletRequest)) {
      return false;
    }
    HttpServletRequest http = (HttpServletRequest) request;
    int start = http.getContextPath().length() + deployment.path().length();
    return !http.getRequestURI().startsWith("/files/", start);
  }

  @Override
  public void destroy() {}
}
