package io.github.mcpgraft.internal.cli.remote;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A running server's Streamable HTTP endpoint, and our session with it. */
final class Remote {
  /** A variable, since every user of a machine can read a command line. */
  static final String KEY_VARIABLE = "MCP_KEY";

  static final String KEY_HEADER = "X-API-Key";
  static final String VERSION_HEADER = "MCP-Protocol-Version";
  private static final String SESSION_HEADER = "Mcp-Session-Id";
  private static final int CONNECT_MILLIS = 10_000;

  static {
    // The JDK would send a POST again when a connection breaks, and so run a write twice.
    System.setProperty("sun.net.http.retryPost", "false");
  }

  private final URI url;
  private final Map<String, String> credentials;
  private final int readMillis;
  private final Map<String, String> session = new ConcurrentHashMap<>();

  /** A {@code readMillis} of 0 waits for ever. */
  Remote(URI url, Map<String, String> credentials, int readMillis) {
    this.url = url;
    this.credentials = credentials;
    this.readMillis = readMillis;
  }

  /** The URL without its query, which may hold a key. */
  static String withoutQuery(URI url) {
    return url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath();
  }

  /** Prepares a request, which another thread may then cut off. */
  HttpURLConnection open(String method, Map<String, String> headers) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
    connection.setRequestMethod(method);
    // A redirect would take the key elsewhere, and is nearly always a login page.
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(readMillis);
    connection.setRequestProperty(
        "Accept", (method.equals("GET") ? "" : "application/json, ") + "text/event-stream");
    // The JDK does not notice that the server has closed a pooled connection, and a POST that is
    // never sent again would be lost on it.
    connection.setRequestProperty("Connection", "close");
    credentials.forEach(connection::setRequestProperty);
    session.forEach(connection::setRequestProperty);
    headers.forEach(connection::setRequestProperty);
    return connection;
  }

  Answer post(HttpURLConnection connection, byte[] body) throws IOException {
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setDoOutput(true);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body);
    }
    Answer answer = new Answer(connection);
    if (answer.header(SESSION_HEADER) != null) {
      session.put(SESSION_HEADER, answer.header(SESSION_HEADER));
    }
    return answer;
  }

  /** Opens the session's stream of notices, or with an event id resumes a stream. */
  Answer listen(String lastEventId) throws IOException {
    return new Answer(
        open(
            "GET",
            lastEventId == null
                ? Collections.emptyMap()
                : Collections.singletonMap("Last-Event-ID", lastEventId)));
  }

  /** Notes the revision that the reply to {@code initialize} names. */
  void agree(Object reply) {
    String version = Messages.text(reply, "result", "protocolVersion");
    if (version != null && version.matches("[\\w.-]+")) {
      session.put(VERSION_HEADER, version);
    }
  }

  void endSession() {
    if (session.containsKey(SESSION_HEADER)) {
      try {
        HttpURLConnection connection = open("DELETE", Collections.emptyMap());
        connection.setReadTimeout(CONNECT_MILLIS);
        new Answer(connection).close();
      } catch (IOException unreachable) {
        // A session that is not ended expires.
      }
    }
    session.clear();
  }

  /** Says why the server cannot be reached. */
  String explain(IOException failure) {
    String cause = String.valueOf(failure).replace(url.toString(), withoutQuery(url));
    return "No answer from " + withoutQuery(url) + " (" + cause + ").";
  }

  /** Takes only what {@link HttpURLConnection} can call. */
  static final class UrlConverter implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
      if (!text.matches("(?i)https?://[^/?#@\\s]+([/?]\\S*)?")) {
        throw new TypeConversionException("it must look like http://localhost:8080/mcp");
      }
      return URI.create(text);
    }
  }

  /** What the commands send to prove who calls. */
  static final class Credentials {
    @Option(
        names = {"-H", "--header"},
        paramLabel = "'NAME: VALUE'",
        description = "A further header to send, such as 'Authorization: Bearer TOKEN'.")
    private List<String> lines = new ArrayList<>();

    Map<String, String> headers() throws IOException {
      List<String> all = new ArrayList<>(lines);
      String key = System.getenv(KEY_VARIABLE);
      if (key != null && !key.trim().isEmpty()) {
        all.add(0, KEY_HEADER + ": " + key);
      }
      Map<String, String> headers = new LinkedHashMap<>();
      for (String line : all) {
        if (!line.trim().matches("[\\w-]+:[ -~]+")) {
          throw new IOException(
              "A header must be 'Name: value', and it and " + KEY_VARIABLE + " printable ASCII.");
        }
        String[] parts = line.split(":", 2);
        headers.put(parts[0].trim(), parts[1].trim());
      }
      return headers;
    }
  }
}
