package io.github.mcpgraft.hosts.war;

import java.io.IOException;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Keeps the user in a thread-local. */
public class UserFilter extends HostFilter {
  static final ThreadLocal<String> USER = new ThreadLocal<>();

  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    USER.set(request.getHeader("X-User"));
    try {
      chain.doFilter(request, response);
    } finally {
      USER.remove();
    }
  }
}
