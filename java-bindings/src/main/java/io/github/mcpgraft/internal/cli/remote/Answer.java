package io.github.mcpgraft.internal.cli.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;

/** An HTTP response, read as JSON-RPC messages whether it is one body or a stream of events. */
final class Answer implements AutoCloseable {
  final int status;

  /** The id from which a broken stream can be resumed, or null. */
  String lastEventId;

  private final HttpURLConnection connection;
  private final InputStream body;
  private final Lines lines;

  Answer(HttpURLConnection connection) throws IOException {
    this.connection = connection;
    status = connection.getResponseCode();
    InputStream stream = status >= 400 ? connection.getErrorStream() : connection.getInputStream();
    body = stream == null ? new ByteArrayInputStream(new byte[0]) : stream;
    lines = new Lines(body);
  }

  String header(String name) {
    return connection.getHeaderField(name);
  }

  boolean isStream() {
    return String.valueOf(header("Content-Type")).startsWith("text/event-stream");
  }

  /** The next message, on one line; empty for a heartbeat; null at the end. */
  byte[] next() throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    boolean events = isStream();
    for (byte[] line = lines.next(); line != null; line = lines.next()) {
      String field = new String(line, 0, Math.min(line.length, 5), ISO_8859_1);
      if (!events) {
        message.write(line);
      } else if (line.length == 0) {
        return message.toByteArray();
      } else if (field.equals("data:")) {
        int start = line.length > 5 && line[5] == ' ' ? 6 : 5;
        message.write(line, start, line.length - start);
      } else if (field.startsWith("id:")) {
        lastEventId = new String(line, 3, line.length - 3, ISO_8859_1).trim();
      }
      if (message.size() > Lines.LIMIT) {
        throw new Lines.TooLong();
      }
    }
    return events || message.size() == 0 ? null : message.toByteArray();
  }

  /** Why this response, with this body or none, is not the reply that was wanted; and the fix. */
  String explain(byte[] content) {
    String said =
        content == null ? null : Messages.text(Messages.parse(content), "error", "message");
    if (said == null
        && content != null
        && !String.valueOf(header("Content-Type")).contains("html")) {
      said = new String(content, 0, Math.min(content.length, 1000), UTF_8);
    }
    return "HTTP " + status + (said == null ? "" : ": " + Messages.printable(said)) + advice();
  }

  private String advice() {
    if (status / 100 == 3) {
      String target = Messages.printable(header("Location")).replaceFirst("[?;].*", "");
      return " (A redirect to "
          + target
          + ". Use that URL or, if it is a login page, mount MCP"
          + " as a filter ahead of the application's own.)";
    }
    switch (status) {
      case 200:
        return " (This is not MCP. Check the URL; if the application's login answered, mount MCP as"
            + " a filter ahead of it.)";
      case 401:
        return " (Set " + Remote.KEY_VARIABLE + " to one of the server's keys.)";
      case 404:
      case 405:
        return " (The URL must hold the context path and end in the mount's path, such as /mcp.)";
      case 503:
        return " (If MCP failed to start, the service's log has one error that says why.)";
      default:
        return "";
    }
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
