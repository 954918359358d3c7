package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.util.StreamUtils;

/** Misbehaves in ways that our own server does not. */
final class FakeServer implements AutoCloseable {
  final String url;

  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  interface Behaviour {
    /** The message is empty unless the request is a POST. */
    void answer(HttpExchange exchange, JsonObject message) throws IOException;
  }

  FakeServer(Behaviour behaviour) throws IOException {
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          String body = StreamUtils.copyToString(exchange.getRequestBody(), UTF_8);
          // As real servers do. JDK 8's hangs up without saying so, and the client pools the
          // socket.
          if ("close".equals(exchange.getRequestHeaders().getFirst("Connection"))) {
            exchange.getResponseHeaders().set("Connection", "close");
          }
          behaviour.answer(exchange, Rpc.parse(body.isEmpty() ? "{}" : body));
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort() + "/mcp";
  }

  static void reply(HttpExchange exchange, int status, String type, String body)
      throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  static String result(JsonObject request, String result) {
    return "{\"jsonrpc\":\"2.0\",\"id\":" + request.get("id") + ",\"result\":" + result + "}";
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
