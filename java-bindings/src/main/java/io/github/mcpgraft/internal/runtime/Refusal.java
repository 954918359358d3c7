package io.github.mcpgraft.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.HostExchange;
import java.io.IOException;
import java.util.Map;

/** Answers a container's request that the engine cannot take. */
final class Refusal {
  private Refusal() {}

  /** Sends a JSON-RPC error. */
  static void send(HostExchange exchange, int status, String reason) throws IOException {
    byte[] body = error(status < 500 ? -32600 : -32603, reason);
    exchange.status(status);
    exchange.header("content-type", "application/json");
    exchange.writeWhole(body, 0, body.length);
  }

  /** Sends a JSON-RPC error on a stream that has begun. */
  static void endStream(HostExchange exchange, String reason) throws IOException {
    String message = new String(error(-32603, reason), UTF_8);
    byte[] event = ("event: message\ndata: " + message + "\n\n").getBytes(UTF_8);
    exchange.writePart(event, 0, event.length);
  }

  private static byte[] error(int code, String reason) {
    Map<String, Object> error = Json.object("code", code, "message", reason);
    return Json.write(Json.object("jsonrpc", "2.0", "error", error));
  }
}
