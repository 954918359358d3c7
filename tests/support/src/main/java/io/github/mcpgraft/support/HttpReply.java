package io.github.mcpgraft.support;

import com.grack.nanojson.JsonObject;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;

/** An HTTP reply. Only an event stream stays open, and needs closing; others are read at once. */
public final class HttpReply implements AutoCloseable {
  private final Socket socket;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int status;
  private InputStream content;
  private String body;

  /** Reads the reply to a request that was begun with {@link Http#open}. */
  public HttpReply(Socket socket) {
    this.socket = socket;
    Unchecked.run(this::readHead);
    if (!isEventStream()) {
      body();
    }
  }

  /** The status code. */
  public int status() {
    return status;
  }

  /** A header, with repeats joined by commas, or null. */
  public String header(String name) {
    return headers.get(name);
  }

  /** Whether the body is server-sent events. */
  public boolean isEventStream() {
    return headers.getOrDefault("Content-Type", "").startsWith("text/event-stream");
  }

  /** The body, or the rest of an event stream once it has ended. */
  public String body() {
    if (body == null) {
      body = Unchecked.get(this::readRest);
    }
    return body;
  }

  /** The body as a JSON object, or an event stream's next message that is no heartbeat. */
  public JsonObject json() {
    if (!isEventStream()) {
      return Rpc.parse(body());
    }
    for (Map<String, String> event = nextEvent(); event != null; event = nextEvent()) {
      if (event.getOrDefault("data", "").startsWith("{")) {
        JsonObject message = Rpc.parse(event.get("data"));
        if (!"ping".equals(message.get("method"))) {
          return message;
        }
      }
    }
    throw new AssertionError("The stream ended without a further message");
  }

  /** The first text block of the tool's result. */
  public String text() {
    return Rpc.text(json());
  }

  /**
   * The fields of the next event ("event", "data", "id", "retry", and "" for a comment), or null
   * once the stream has ended.
   */
  public Map<String, String> nextEvent() {
    Map<String, String> fields = new TreeMap<>();
    while (true) {
      String line = Unchecked.get(() -> HttpBody.readLine(content));
      if (line == null) {
        return null;
      } else if (!line.isEmpty()) {
        String[] field = line.split(": ?", 2);
        fields.merge(field[0], field.length > 1 ? field[1] : "", (a, b) -> a + "\n" + b);
      } else if (!fields.isEmpty()) {
        return fields;
      }
    }
  }

  /** Drops the connection. */
  @Override
  public void close() {
    Unchecked.run(socket::close);
  }

  @Override
  public String toString() {
    return status + " " + headers + " " + body;
  }

  private void readHead() throws IOException {
    InputStream in = new BufferedInputStream(socket.getInputStream());
    status = Integer.parseInt(headLine(in).split(" ")[1]);
    for (String line = headLine(in); !line.isEmpty(); line = headLine(in)) {
      String[] header = line.split(":", 2);
      headers.merge(header[0], header[1].trim(), (a, b) -> a + ", " + b);
    }
    long unstated = status == 204 ? 0 : HttpBody.UNTIL_CLOSED;
    String length = header("Content-Length");
    boolean chunked = "chunked".equalsIgnoreCase(header("Transfer-Encoding"));
    content = new HttpBody(in, chunked, length == null ? unstated : Long.parseLong(length));
  }

  private static String headLine(InputStream in) throws IOException {
    String line = HttpBody.readLine(in);
    if (line == null) {
      throw new EOFException("The connection closed without a reply");
    }
    return line;
  }

  private String readRest() throws IOException {
    try (HttpReply self = this) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (int next = self.content.read(); next >= 0; next = self.content.read()) {
        bytes.write(next);
      }
      return bytes.toString("UTF-8");
    }
  }
}
