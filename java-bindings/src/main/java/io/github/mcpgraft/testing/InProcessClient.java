package io.github.mcpgraft.testing;

import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.spec.TransportSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A transport for tests that is also its own client. Calls pass every check that a real one does,
 * and run on the calling thread, as in a servlet container.
 */
public final class InProcessClient implements ServerTransport {
  private final Map<String, String> headers =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
  private final AtomicLong lastId = new AtomicLong();
  private final TransportSpec spec = new TransportSpec(TransportSpec.Type.CONTAINER);

  /** A client of revision 2025-11-25. */
  public InProcessClient() {
    headers.put("Host", "localhost");
    headers.put("Content-Type", "application/json");
    headers.put("Accept", "application/json");
    headers.put("MCP-Protocol-Version", "2025-11-25");
  }

  /** Sends this header with every later request; a null value stops that. */
  public InProcessClient header(String name, String value) {
    headers.compute(name, (key, old) -> value);
    return this;
  }

  /** The tools as the model sees them. */
  public List<Map<String, Object>> listTools() {
    List<Map<String, Object>> tools = new ArrayList<>();
    Object cursor = null;
    do {
      Map<String, Object> page = resultOf("tools/list", json(Json.object("cursor", cursor)));
      tools.addAll(Json.asList(page.get("tools")));
      cursor = page.get("nextCursor");
    } while (cursor != null);
    return tools;
  }

  /**
   * Calls a tool.
   *
   * @throws IllegalStateException if the answer is no result: the key is wrong, or the tool unknown
   */
  public Result call(String tool, String jsonArguments) {
    String params = "{\"name\":" + json(tool) + ",\"arguments\":" + jsonArguments + "}";
    return new Result(resultOf("tools/call", params));
  }

  /** Sends any request, and returns the whole JSON-RPC reply. */
  public Map<String, Object> request(String method, String jsonParams) {
    if (spec.server == null) {
      throw new IllegalStateException("Pass this client to McpServer.sync, and register that.");
    }
    String body =
        String.format(
            "{\"jsonrpc\":\"2.0\",\"id\":%s,\"method\":%s,\"params\":%s}",
            lastId.incrementAndGet(), json(method), jsonParams);
    MemoryExchange exchange = new MemoryExchange(headers, body.getBytes(StandardCharsets.UTF_8));
    try {
      spec.server.serve(exchange);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return exchange.reply();
  }

  private Map<String, Object> resultOf(String method, String jsonParams) {
    Map<String, Object> reply = request(method, jsonParams);
    if (!reply.containsKey("result")) {
      throw new IllegalStateException(method + " was answered with " + json(reply));
    }
    return Json.asObject(reply.get("result"));
  }

  private static String json(Object value) {
    return new String(Json.write(value), StandardCharsets.UTF_8);
  }

  @Override
  public Object link() {
    return spec;
  }

  /** What a tool answered. */
  public static final class Result {
    private final Map<String, Object> result;

    private Result(Map<String, Object> result) {
      this.result = result;
    }

    /** Whether the call failed or was refused. */
    public boolean isError() {
      return Boolean.TRUE.equals(result.get("isError"));
    }

    /** The first content block's text. */
    public String text() {
      return (String) Json.<Map<String, Object>>asList(result.get("content")).get(0).get("text");
    }

    /** That text parsed into maps, lists and scalars. Fractions are {@code BigDecimal}s. */
    public Object json() {
      return Json.read(text());
    }

    /** The whole result. */
    public Map<String, Object> result() {
      return result;
    }

    @Override
    public String toString() {
      return InProcessClient.json(result);
    }
  }
}
