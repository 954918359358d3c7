package io.github.mcpgraft.testing;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.HostExchange;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Map;
import java.util.function.BiConsumer;

/** A POST to the endpoint that never leaves the process. */
final class MemoryExchange implements HostExchange {
  private final Map<String, String> headers;
  private final byte[] body;
  private final ByteArrayOutputStream response = new ByteArrayOutputStream();
  private int status;

  MemoryExchange(Map<String, String> headers, byte[] body) {
    this.headers = headers;
    this.body = body;
  }

  Map<String, Object> reply() {
    try {
      return Json.asObject(Json.read(response.toByteArray()));
    } catch (IllegalArgumentException notJson) {
      throw new IllegalStateException("The server answered HTTP " + status + ".", notJson);
    }
  }

  @Override
  public String method() {
    return "POST";
  }

  @Override
  public String uri() {
    return endpoint();
  }

  @Override
  public String endpoint() {
    return "/mcp";
  }

  @Override
  public String peer() {
    return "127.0.0.1";
  }

  @Override
  public void headers(BiConsumer<String, String> sink) {
    headers.forEach(sink);
  }

  @Override
  public InputStream body() {
    return new ByteArrayInputStream(body);
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return null;
  }

  @Override
  public void status(int code) {
    status = code;
  }

  @Override
  public void header(String name, String value) {}

  @Override
  public void writeWhole(byte[] bytes, int start, int length) {
    response.write(bytes, start, length);
  }

  @Override
  public void writePart(byte[] bytes, int start, int length) {
    response.write(bytes, start, length);
  }

  @Override
  public boolean detach(Runnable onGone) {
    return false;
  }

  @Override
  public void complete() {
    throw new IllegalStateException("This exchange is never detached.");
  }
}
