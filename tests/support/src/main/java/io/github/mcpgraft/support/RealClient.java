package io.github.mcpgraft.support;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import java.util.Arrays;
import java.util.List;

/**
 * The official MCP clients. Each use is one process, which connects, lists the tools and calls one.
 */
public enum RealClient {
  /** The TypeScript SDK, 1.x. */
  TYPESCRIPT_1,
  /** The TypeScript SDK, 2.x. */
  TYPESCRIPT_2,
  /** The Python SDK. */
  PYTHON;

  /**
   * Calls a tool over HTTP+SSE if the URL's path ends in /sse, else over Streamable HTTP.
   *
   * @param headers alternating names and values
   * @return {@code tools}, {@code result} and the {@code revision} that was spoken
   */
  public JsonObject call(String url, String tool, String arguments, String... headers) {
    JsonObject named = new JsonObject();
    for (int i = 0; i < headers.length; i += 2) {
      named.put(headers[i], headers[i + 1]);
    }
    return run(
        JsonObject.builder().value("url", url).value("headers", named).done(), tool, arguments);
  }

  /** Has the client launch a stdio server, and calls a tool. */
  public JsonObject call(Jvm server, String tool, String arguments) {
    return run(JsonObject.builder().array("command", server.command()).done(), tool, arguments);
  }

  private JsonObject run(JsonObject job, String tool, String arguments) {
    job.put("tool", tool);
    job.put("arguments", Rpc.parse(arguments));
    return Rpc.parse(Child.start(command()).send(JsonWriter.string(job)).finish());
  }

  private List<String> command() {
    String script = Outside.file("tests/support/clients/call").toString();
    return this == PYTHON
        ? Arrays.asList(Outside.python(), script + ".py")
        : Arrays.asList(Outside.node(), script + ".ts", this == TYPESCRIPT_1 ? "1" : "2");
  }
}
