package io.github.mcpgraft.internal.servlet;

import io.github.mcpgraft.internal.host.web.MountPath;
import java.io.IOException;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;

/** The filter form of a transport. */
public final class MountFilter implements Filter {
  private final ServletMount mount;
  private final String path;

  /** Answers at {@code path}, and passes all else on. */
  public MountFilter(ServletMount mount, String path) {
    this.mount = mount;
    this.path = MountPath.normalise(path);
  }

  @Override
  public void init(FilterConfig config) {
    mount.start();
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!InnerRequests.serve(request, response, chain)
        && !mount.serveBelow(path, request, response)) {
      chain.doFilter(request, response);
    }
  }

  @Override
  public void destroy() {
    mount.close();
  }
}
