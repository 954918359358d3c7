package io.github.mcpgraft.internal.cli.remote;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The headers in which revision 2026-07-28 repeats a request's body. stdio has none. */
final class MirroredHeaders {
  private final Map<String, Object> schemas = new ConcurrentHashMap<>();

  /** Learns from a list of tools which of their arguments are mirrored. */
  void learn(Object reply) {
    for (Object tool : Messages.list(Messages.at(reply, "result", "tools"))) {
      schemas.put(
          String.valueOf(Messages.at(tool, "name")),
          Messages.object(Messages.at(tool, "inputSchema")));
    }
  }

  /** None for a request of an earlier revision. */
  Map<String, String> of(Object request) {
    Map<String, String> headers = new LinkedHashMap<>();
    Object params = Messages.at(request, "params");
    Object version = Messages.at(params, "_meta", "io.modelcontextprotocol/protocolVersion");
    if (version != null) {
      put(headers, Remote.VERSION_HEADER, version);
      put(headers, "Mcp-Method", Messages.at(request, "method"));
      for (String key : new String[] {"taskId", "uri", "name"}) {
        put(headers, "Mcp-Name", Messages.at(params, key));
      }
      if ("tools/call".equals(Messages.at(request, "method"))) {
        Object schema = schemas.get(String.valueOf(Messages.at(params, "name")));
        putArguments(headers, schema, Messages.at(params, "arguments"));
      }
    }
    return headers;
  }

  private static void putArguments(Map<String, String> headers, Object schema, Object value) {
    String name = Messages.text(schema, "x-mcp-header");
    if (name != null && name.matches("[!#-'*+.^-`|~\\w-]+")) {
      put(headers, "Mcp-Param-" + name, value);
    }
    Messages.object(Messages.at(schema, "properties"))
        .forEach((key, property) -> putArguments(headers, property, Messages.at(value, key)));
  }

  private static void put(Map<String, String> headers, String name, Object value) {
    if (value == null) {
      return;
    }
    String text = value.toString();
    boolean plain = text.matches("[ -~]*") && text.equals(text.trim()) && !text.startsWith("=?");
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    headers.put(
        name, plain ? text : "=?base64?" + Base64.getEncoder().encodeToString(bytes) + "?=");
  }
}
