package io.github.mcpgraft.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.support.Wait;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Locale;

/** One kept-alive connection, on which many posts are sent before their replies are read. */
final class Pipeline implements AutoCloseable {
  private static final String HEAD =
      "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
          + "Accept: application/json, text/event-stream\r\nContent-Length: ";

  private final Socket socket;
  private final DataInputStream in;
  private final OutputStream out;

  Pipeline(int port) throws IOException {
    socket = new Socket("127.0.0.1", port);
    socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
    out = new BufferedOutputStream(socket.getOutputStream(), 1 << 16);
  }

  void post(String json) throws IOException {
    byte[] body = json.getBytes(UTF_8);
    out.write((HEAD + body.length + "\r\n\r\n").getBytes(UTF_8));
    out.write(body);
  }

  /** The next reply's body. */
  String read() throws IOException {
    out.flush();
    int length = -1;
    for (String line = line(); !line.isEmpty(); line = line()) {
      if (line.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
        length = Integer.parseInt(line.substring(15).trim());
      }
    }
    if (length >= 0) {
      return take(length);
    }
    StringBuilder chunks = new StringBuilder();
    while (length != 0) {
      length = Integer.parseInt(line(), 16);
      chunks.append(take(length)).append(line());
    }
    return chunks.toString();
  }

  private String take(int length) throws IOException {
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  @SuppressWarnings("deprecation") // It reads bytes as Latin-1, as HTTP wants.
  private String line() throws IOException {
    String line = in.readLine();
    if (line == null) {
      throw new EOFException("A reply was lost");
    }
    return line;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
