package io.github.mcpgraft.hosts.war;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.stream.Collectors;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import javax.servlet.http.HttpServletResponse;

/** Does to a request what the header X-Meddle names, as old applications' filters do. */
public class MeddlingFilter extends HostFilter {
  @Override
  void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String how = String.valueOf(request.getHeader("X-Meddle"));
    if (how.equals("gbk")) {
      response.setCharacterEncoding("GBK");
    } else if (how.equals("reader")) {
      request.getReader();
    } else if (how.equals("rewrite")) {
      request.setCharacterEncoding("UTF-8");
      String body = request.getReader().lines().collect(Collectors.joining("\n"));
      chain.doFilter(new Rewritten(request, body.replace("<", "&lt;")), response);
      return;
    }
    chain.doFilter(request, response);
  }

  private static final class Rewritten extends HttpServletRequestWrapper {
    private final String body;

    Rewritten(HttpServletRequest request, String body) {
      super(request);
      this.body = body;
    }

    @Override
    public BufferedReader getReader() {
      return new BufferedReader(new StringReader(body));
    }
  }
}
