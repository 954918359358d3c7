package io.github.mcpgraft.hosts.war;

import java.io.IOException;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Refuses everybody as many applications do, with status 200. */
public class LoginWall extends HostFilter {
  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    response.getWriter().print("{\"code\":401}");
  }
}
