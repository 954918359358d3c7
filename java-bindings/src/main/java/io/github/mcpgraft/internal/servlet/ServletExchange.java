package io.github.mcpgraft.internal.servlet;

import io.github.mcpgraft.internal.call.HostExchange;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.host.web.EncodedReader;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.security.Principal;
import java.util.Enumeration;
import java.util.function.BiConsumer;
import javax.servlet.ServletResponse;
import javax.servlet.ServletResponseWrapper;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** One request and its response. All that Servlet 2.5 lacks is in {@link AsyncStream}. */
final class ServletExchange implements HostExchange, ContainerRequest {
  private static final String CORS = "access-control-";

  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private final String endpoint;
  private final boolean asServlet;

  /** Other threads need not see it change, since it never equals them. */
  private Thread requestThread = Thread.currentThread();

  private AsyncStream stream;
  private boolean bodyAskedFor;
  private boolean refused;

  ServletExchange(
      HttpServletRequest request,
      HttpServletResponse response,
      String endpoint,
      boolean asServlet) {
    this.request = request;
    this.response = response;
    this.endpoint = endpoint;
    this.asServlet = asServlet;
  }

  /** Whether the request has been answered while its body may still be on its way. */
  boolean mayHaveLeftBody() {
    return stream == null && (refused || !bodyAskedFor);
  }

  /** From here on the container may reuse the request for somebody else. */
  void leaveRequestThread() {
    requestThread = null;
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String uri() {
    String query = request.getQueryString();
    return query == null ? request.getRequestURI() : request.getRequestURI() + '?' + query;
  }

  @Override
  public String endpoint() {
    return endpoint;
  }

  @Override
  public String peer() {
    return request.getRemoteAddr();
  }

  @Override
  public void headers(BiConsumer<String, String> sink) {
    for (Enumeration<String> names = request.getHeaderNames(); names.hasMoreElements(); ) {
      String name = names.nextElement();
      for (Enumeration<String> values = request.getHeaders(name); values.hasMoreElements(); ) {
        sink.accept(name, values.nextElement());
      }
    }
    if (request.isSecure()) {
      // The URLs of files need the scheme, and under HTTP/2 a container may show no Host.
      sink.accept("x-forwarded-proto", "https");
      if (request.getHeader("host") == null) {
        sink.accept("host", request.getServerName() + ':' + request.getServerPort());
      }
    }
  }

  @Override
  public InputStream body() throws IOException {
    bodyAskedFor = true;
    try {
      return request.getInputStream();
    } catch (IllegalStateException filterTookTheReader) {
      return new EncodedReader(request.getReader(), request.getCharacterEncoding());
    }
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    if (Thread.currentThread() != requestThread) {
      return null;
    }
    Object found = type.isInstance(request) ? request : type.isInstance(response) ? response : this;
    return type.isInstance(found) ? type.cast(found) : null;
  }

  @Override
  public Principal principal() {
    return request.getUserPrincipal();
  }

  @Override
  public boolean hasPassedFilters() {
    return asServlet;
  }

  @Override
  public Object session() {
    return request.getSession(false);
  }

  @Override
  public boolean hasRole(String role) {
    return Thread.currentThread() == requestThread && request.isUserInRole(role);
  }

  @Override
  public void status(int status) {
    if (Thread.currentThread() != requestThread) {
      keepLogin();
    }
    response.setStatus(status);
    refused = status >= HttpServletResponse.SC_BAD_REQUEST;
  }

  /**
   * When a response commits, Spring Security before 6 saves the committing thread's user in the
   * session. A worker has none, and would sign the client out.
   */
  private void keepLogin() {
    ServletResponse layer = response;
    while (layer instanceof ServletResponseWrapper) {
      Method disable = Reflect.method(layer.getClass(), "disableSaveOnResponseCommitted");
      if (disable != null) {
        Reflect.invoke(disable, layer);
      }
      layer = ((ServletResponseWrapper) layer).getResponse();
    }
  }

  @Override
  public void header(String name, String value) {
    if (name.equalsIgnoreCase("content-type")) {
      response.setContentType(value);
      // A filter that forces, say, GBK would label our UTF-8 as that. A file may name its own.
      String charset = response.getCharacterEncoding();
      if (!"ISO-8859-1".equalsIgnoreCase(charset)
          && !"UTF-8".equalsIgnoreCase(charset)
          && !value.contains("charset=")) {
        response.setCharacterEncoding("UTF-8");
      }
    } else if (name.regionMatches(true, 0, CORS, 0, CORS.length())) {
      // The host's CORS filter may have set it too, and browsers refuse two.
      response.setHeader(name, value);
    } else {
      response.addHeader(name, value);
    }
  }

  @Override
  public void writeWhole(byte[] bytes, int start, int length) throws IOException {
    response.setContentLength(length);
    response.getOutputStream().write(bytes, start, length);
  }

  @Override
  public void writePart(byte[] bytes, int start, int length) throws IOException {
    if (stream == null) {
      flush(bytes, start, length);
      return;
    }
    synchronized (stream) {
      if (stream.hasEnded()) {
        throw new IOException("The container has ended the response.");
      }
      try {
        flush(bytes, start, length);
      } catch (IOException e) {
        // Tomcat is about to report this on a thread of its own, and logs it if we get in between.
        if (Thread.currentThread() != requestThread && Reflect.is(e.getClass(), UnreadBody.ABORT)) {
          stream.awaitError();
        }
        throw e;
      }
    }
  }

  private void flush(byte[] bytes, int start, int length) throws IOException {
    OutputStream out = response.getOutputStream();
    out.write(bytes, start, length);
    out.flush();
  }

  @Override
  public boolean detach(Runnable onGone) {
    try {
      if (!request.isAsyncSupported()) {
        return false;
      }
      stream = new AsyncStream(request, response, onGone);
      return true;
    } catch (NoSuchMethodError | AbstractMethodError servlet25) {
      return false;
    }
  }

  @Override
  public void complete() {
    stream.complete();
  }
}
