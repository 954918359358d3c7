package io.github.mcpgraft.internal.invoke;

import io.github.mcpgraft.internal.Json;
import java.io.IOException;
import java.util.Map;

/** Answers a container's request that the engine cannot take. */
public final class Refusal {
  private Refusal() {}

  /** Sends a JSON-RPC error. */
  public static void send(HostExchange exchange, int status, String reason) throws IOException {
    Map<String, Object> error =
        Json.object("code", status < 500 ? -32600 : -32603, "message", reason);
    byte[] body = Json.write(Json.object("jsonrpc", "2.0", "error", error));
    exchange.status(status);
    exchange.header("content-type", "application/json");
    exchange.writeWhole(body, 0, body.length);
  }
}
