package io.github.mcpgraft.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Connections that carry one request after another, as a pooling client's do. */
class KeepAliveTest {
  private static final String KEY = "a-sample-key-for-keep-alive";
  private static final String CALL = Rpc.call(1, "thread", "{}");

  private McpServer server;

  public static class Heavy {
    @Tool(description = "Takes a while, and names its thread", readOnly = true)
    public String thread() throws InterruptedException {
      Thread.sleep(1);
      return Thread.currentThread().getName();
    }
  }

  @BeforeEach
  void start() {
    server =
        McpServer.sync(new HttpServerTransport(0))
            .apiKey("pool", KEY)
            .tools(new Heavy())
            .register();
    server.start();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void connectionsWithHeavyWorkMoveToOtherCoresAndLoseNoReply() throws IOException {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    Set<String> threads = new HashSet<>();
    try (Socket first = connect();
        Socket second = connect()) {
      for (int i = 0; i < 200; i++) {
        Socket socket = i % 2 == 0 ? first : second;
        send(socket, head(KEY) + CALL);
        threads.add(Rpc.text(Rpc.parse(reply(socket).split("\r\n\r\n")[1])));
      }
    }
    // The first two workers are those of the first two pools.
    assertThat(threads).contains("mcp-graft-worker-1", "mcp-graft-worker-2");
  }

  @Test
  void aRefusalKeepsTheConnectionIfTheBodyCameAndElseSaysThatItCloses() throws IOException {
    try (Socket socket = connect()) {
      send(socket, head("wrong") + CALL);
      assertThat(reply(socket)).startsWith("HTTP/1.1 401").doesNotContain("connection: close");
      send(socket, head("wrong"));
      assertThat(reply(socket)).startsWith("HTTP/1.1 401").contains("connection: close");
    }
  }

  private Socket connect() throws IOException {
    Socket socket = new Socket("127.0.0.1", server.port());
    socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
    return socket;
  }

  private static String head(String key) {
    return "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        + ("X-API-Key: " + key + "\r\nContent-Length: " + CALL.length() + "\r\n\r\n");
  }

  private static void send(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  private static String reply(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) in.readByte());
    }
    String length = head.toString().replaceAll("(?s).*content-length: (\\d+).*", "$1");
    byte[] body = new byte[Integer.parseInt(length)];
    in.readFully(body);
    return head + new String(body, UTF_8);
  }
}
