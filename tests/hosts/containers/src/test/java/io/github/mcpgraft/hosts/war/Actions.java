package io.github.mcpgraft.hosts.war;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** The front servlet of a framework that we cannot ask, which reads its parameters by name. */
public class Actions extends HttpServlet {
  private static final long serialVersionUID = 1L;

  /** A filter that changes nothing. */
  public static class Passing extends HostFilter {
    @Override
    void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      chain.doFilter(request, response);
    }
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    request.getSession();
    Map<String, Object> seen = new TreeMap<>();
    for (Object name : request.getParameterMap().keySet()) {
      seen.put(name.toString(), request.getParameter(name.toString()));
    }
    response.setContentType("text/plain;charset=GBK");
    response
        .getWriter()
        .print(request.getRemoteUser() + " " + request.isUserInRole("admin") + " " + seen);
  }
}
