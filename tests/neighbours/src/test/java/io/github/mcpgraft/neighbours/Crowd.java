package io.github.mcpgraft.neighbours;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Unchecked;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Many connections of one caller. Closing it hangs up on all of them. */
final class Crowd implements AutoCloseable {
  final List<Socket> sockets = new ArrayList<>();

  /** Opens so many connections. A server may hang up on any of them. */
  void open(int count, Supplier<Socket> connection) {
    for (int i = 0; i < count; i++) {
      sockets.add(connection.get());
    }
  }

  /** Posts on so many connections, and reads no reply. */
  void post(int count, Http client, String body) {
    byte[] bytes = body.getBytes(UTF_8);
    begin(count, client.header("Content-Length", Integer.toString(bytes.length)), bytes);
  }

  /** Sends a head and these bytes, whatever length the head declares. */
  void begin(int count, Http client, byte[] bytes) {
    for (int i = 0; i < count; i++) {
      Socket socket = client.open("POST");
      sockets.add(socket);
      try {
        socket.getOutputStream().write(bytes);
      } catch (IOException refused) {
        // The server has answered and hung up.
      }
    }
  }

  /** Makes so many requests at once, and gives the replies' bodies. */
  static List<String> atOnce(int count, Supplier<HttpReply> request) {
    List<CompletableFuture<String>> replies = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      replies.add(
          CompletableFuture.supplyAsync(
              () -> request.get().body(), task -> new Thread(task).start()));
    }
    return replies.stream().map(CompletableFuture::join).collect(Collectors.toList());
  }

  @Override
  public void close() {
    sockets.forEach(socket -> Unchecked.run(socket::close));
  }
}
