package io.github.mcpgraft.internal.servlet;

import io.github.mcpgraft.internal.host.endpoint.Ticket;
import io.github.mcpgraft.internal.host.endpoint.Visitor;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.IOException;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import javax.servlet.http.HttpServletResponse;
import javax.servlet.http.HttpSession;

/** Our own requests to the application's endpoints, where they come in by its own port. */
public final class InnerRequests implements Filter {
  @Override
  public void init(FilterConfig config) {}

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!serve(request, response, chain)) {
      chain.doFilter(request, response);
    }
  }

  @Override
  public void destroy() {}

  /** Passes a request on as its ticket's, or refuses it; false if it shows no ticket. */
  public static boolean serve(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest http =
        request instanceof HttpServletRequest ? (HttpServletRequest) request : null;
    String header = http == null ? null : http.getHeader(Ticket.HEADER);
    if (header == null) {
      return false;
    }
    Object earlier = request.getAttribute(Ticket.ATTRIBUTE);
    Ticket ticket =
        earlier instanceof Ticket
            ? (Ticket) earlier
            : Ticket.redeem(header, http.getMethod(), http.getContextPath());
    if (ticket == null || ticket.isProbe) {
      ((HttpServletResponse) response).setStatus(ticket == null ? 404 : 204);
      return true;
    }
    request.setAttribute(Ticket.ATTRIBUTE, ticket);
    try (AutoCloseable entered = ticket.visitor.enter()) {
      chain.doFilter(new Visit(http, ticket), response);
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    } finally {
      if (!goesOn(request)) {
        ticket.end();
        HttpSession session = http.getSession(false);
        // Nobody gets its cookie, so it would only fill the heap.
        if (session != null && session.isNew()) {
          session.invalidate();
        }
      }
    }
    return true;
  }

  /** The request as it would be had the ticket's caller sent it. */
  public ServletRequest visit(HttpServletRequest request, Ticket ticket) {
    return new Visit(request, ticket);
  }

  private static boolean goesOn(ServletRequest request) {
    try {
      return request.isAsyncStarted();
    } catch (NoSuchMethodError | AbstractMethodError servlet25) {
      return false;
    }
  }

  private static final class Visit extends HttpServletRequestWrapper {
    private final String address;
    private final Visitor visitor;

    Visit(HttpServletRequest request, Ticket ticket) {
      super(request);
      address = ticket.address;
      visitor = ticket.visitor;
      visitor.attributes.forEach(request::setAttribute);
    }

    @Override
    public String getRemoteAddr() {
      return address;
    }

    @Override
    public String getRemoteHost() {
      return address;
    }

    @Override
    public boolean isSecure() {
      return visitor.isSecure;
    }

    @Override
    public String getScheme() {
      return visitor.isSecure ? "https" : "http";
    }

    @Override
    public String getHeader(String name) {
      return Ticket.HEADER.equalsIgnoreCase(name) ? null : super.getHeader(name);
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
      return Ticket.HEADER.equalsIgnoreCase(name)
          ? Collections.emptyEnumeration()
          : super.getHeaders(name);
    }

    @Override
    public Enumeration<String> getHeaderNames() {
      List<String> names = Collections.list(super.getHeaderNames());
      names.removeIf(Ticket.HEADER::equalsIgnoreCase);
      return Collections.enumeration(names);
    }

    private boolean hasOurUser() {
      return visitor.isContainersUser && !visitor.hasOwnLogin;
    }

    @Override
    public Principal getUserPrincipal() {
      return hasOurUser() ? visitor.user.principal() : super.getUserPrincipal();
    }

    @Override
    public String getRemoteUser() {
      return hasOurUser() ? visitor.user.principal().getName() : super.getRemoteUser();
    }

    @Override
    public boolean isUserInRole(String role) {
      return hasOurUser() ? visitor.user.hasAuthority(role) : super.isUserInRole(role);
    }
  }
}
