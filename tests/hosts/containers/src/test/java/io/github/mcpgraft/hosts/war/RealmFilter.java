package io.github.mcpgraft.hosts.war;

import java.io.IOException;
import java.security.Principal;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import javax.servlet.http.HttpServletResponse;

/** Gives the request a principal and roles, as single sign-on filters do. */
public class RealmFilter extends HostFilter {
  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String user = request.getHeader("X-User");
    chain.doFilter(
        new HttpServletRequestWrapper(request) {
          @Override
          public Principal getUserPrincipal() {
            return user == null ? null : () -> user;
          }

          @Override
          public boolean isUserInRole(String role) {
            return role.equals("manager") && "alice".equals(user);
          }
        },
        response);
  }
}
