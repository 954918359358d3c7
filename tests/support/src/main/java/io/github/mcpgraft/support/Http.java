package io.github.mcpgraft.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;

/**
 * An immutable HTTP/1.1 client for one URL, with a connection per request. It is built on a plain
 * socket because the JDK's client drops Host and Origin, and hides the body of a 401.
 */
public final class Http {
  private final URI url;
  private final Map<String, String> headers;

  private Http(URI url, Map<String, String> headers) {
    this.url = url;
    this.headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    this.headers.putAll(headers);
  }

  /** A client that sends the Content-Type and Accept headers of an MCP client. */
  public static Http to(String url) {
    return new Http(URI.create(url), new TreeMap<>())
        .header("Host", URI.create(url).getAuthority())
        .header("Content-Type", "application/json")
        .header("Accept", "application/json, text/event-stream");
  }

  /** A client for /mcp on a loopback port. */
  public static Http mcp(int port) {
    return to("http://127.0.0.1:" + port + "/mcp");
  }

  /** A copy with a header set, or with null left out. */
  public Http header(String name, String value) {
    Http copy = new Http(url, headers);
    copy.headers.compute(name, (key, old) -> value);
    return copy;
  }

  /** A copy for another path and query on the same server. */
  public Http at(String pathAndQuery) {
    return new Http(url.resolve(pathAndQuery), headers);
  }

  /** The URL. */
  public String url() {
    return url.toString();
  }

  /** Posts a tools/call request. */
  public HttpReply call(String tool, String arguments) {
    return post(Rpc.call(1, tool, arguments));
  }

  /** Posts text. */
  public HttpReply post(String body) {
    return send("POST", body.getBytes(UTF_8));
  }

  /** Sends a GET. */
  public HttpReply get() {
    return send("GET", null);
  }

  /** Sends any request; the body may be null. Returns once the reply's head has come. */
  public HttpReply send(String method, byte[] body) {
    Http sized = body == null ? this : header("Content-Length", Integer.toString(body.length));
    Socket socket = sized.open(method);
    try {
      socket.getOutputStream().write(body == null ? new byte[0] : body);
    } catch (IOException expected) {
      // A server may refuse a body, answer and hang up before all of it is sent.
    }
    return new HttpReply(socket);
  }

  /** Sends only the head, so that a test can stall or misframe the body. */
  public Socket open(String method) {
    StringBuilder head = new StringBuilder(method + " " + url.getRawPath());
    head.append(url.getRawQuery() == null ? "" : "?" + url.getRawQuery()).append(" HTTP/1.1\r\n");
    headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
    return Unchecked.get(
        () -> {
          Socket socket = new Socket(url.getHost(), url.getPort());
          socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
          socket.setTcpNoDelay(true);
          socket.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
          return socket;
        });
  }
}
