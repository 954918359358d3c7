package io.github.mcpgraft.internal.servlet;

import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.internal.call.RunningServer;
import io.github.mcpgraft.internal.spec.TransportSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Hands a container's requests to a server. Every servlet and filter of ours ends here. */
public final class ServletMount implements ServerTransport {
  private static final byte[] UNAVAILABLE =
      "The MCP server is not running. The application's log says why.\n"
          .getBytes(StandardCharsets.UTF_8);

  private final TransportSpec spec = new TransportSpec(TransportSpec.Type.CONTAINER);

  /** Nearly every request has the same paths, so their join is kept. Races here are harmless. */
  private Place lastPlace = new Place("", "");

  /** Run for a request that finds no server. */
  volatile Runnable lateStart = () -> {};

  @Override
  public Object link() {
    return spec;
  }

  /** Starts the server, if there is one yet. */
  public void start() {
    if (spec.server != null) {
      spec.server.start();
    }
  }

  /** Closes the server, if there is one. */
  public void close() {
    if (spec.server != null) {
      spec.server.close();
    }
  }

  /** Answers a request whose endpoint is the servlet's own mapping. */
  public void serveAsServlet(ServletRequest request, ServletResponse response) throws IOException {
    HttpServletRequest http = (HttpServletRequest) request;
    serve(http, (HttpServletResponse) response, http.getServletPath(), true);
  }

  /** Answers a request if it is for {@code path} or something below it. */
  public boolean serveBelow(String path, ServletRequest request, ServletResponse response)
      throws IOException {
    if (!(request instanceof HttpServletRequest)) {
      return false;
    }
    HttpServletRequest http = (HttpServletRequest) request;
    String uri = http.getRequestURI();
    int start = http.getContextPath().length();
    int end = start + path.length();
    if (!uri.startsWith(path, start) || (uri.length() > end && uri.charAt(end) != '/')) {
      return false;
    }
    serve(http, (HttpServletResponse) response, path, false);
    return true;
  }

  private void serve(
      HttpServletRequest request, HttpServletResponse response, String path, boolean asServlet)
      throws IOException {
    ServletExchange exchange =
        new ServletExchange(request, response, join(request.getContextPath(), path), asServlet);
    if (spec.server == null) {
      lateStart.run();
    }
    RunningServer server = spec.server;
    if (server == null) {
      exchange.status(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
      exchange.header("content-type", "text/plain");
      exchange.writeWhole(UNAVAILABLE, 0, UNAVAILABLE.length);
      return;
    }
    try {
      server.serve(exchange);
      if (exchange.mayHaveLeftBody()) {
        UnreadBody.dispose(request, response, exchange);
      }
    } finally {
      exchange.leaveRequestThread();
    }
  }

  private String join(String context, String path) {
    Place place = lastPlace;
    if (!place.context.equals(context) || !place.path.equals(path)) {
      place = new Place(context, path);
      lastPlace = place;
    }
    return place.joined;
  }

  private static final class Place {
    final String context;
    final String path;
    final String joined;

    Place(String context, String path) {
      this.context = context;
      this.path = path;
      String whole = context + path;
      this.joined = whole.endsWith("/") ? whole.substring(0, whole.length() - 1) : whole;
    }
  }
}
