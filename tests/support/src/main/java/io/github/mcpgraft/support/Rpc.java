package io.github.mcpgraft.support;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;

/** Writes and reads JSON-RPC messages. Parameters and arguments are JSON text, sent as written. */
public final class Rpc {
  /** The notification that follows {@link #initialize}. */
  public static final String INITIALIZED =
      "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}";

  private Rpc() {}

  /** A request. */
  public static String request(int id, String method, String params) {
    return "{\"jsonrpc\":\"2.0\",\"id\":"
        + id
        + ",\"method\":\""
        + method
        + "\",\"params\":"
        + params
        + "}";
  }

  /** An initialize request with id 0, from a client without capabilities. */
  public static String initialize(String revision) {
    return request(
        0,
        "initialize",
        "{\"protocolVersion\":\""
            + revision
            + "\",\"capabilities\":{},\"clientInfo\":{\"name\":\"suite\",\"version\":\"1\"}}");
  }

  /** A tools/call request. */
  public static String call(int id, String tool, String arguments) {
    return request(
        id,
        "tools/call",
        "{\"name\":" + JsonWriter.string(tool) + ",\"arguments\":" + arguments + "}");
  }

  /**
   * Parses an object, which is also a {@code Map}. Fractions become doubles: compare money as text.
   */
  public static JsonObject parse(String json) {
    try {
      return JsonParser.object().from(json);
    } catch (JsonParserException e) {
      throw new AssertionError("Not a JSON object: " + json, e);
    }
  }

  /** The first text block of a tool's result, or of the reply that holds one. */
  public static String text(JsonObject message) {
    JsonObject result = message.getObject("result", message);
    if (!result.has("content")) {
      throw new AssertionError("Not a tool's result: " + JsonWriter.string(message));
    }
    return result.getArray("content").getObject(0).getString("text");
  }
}
