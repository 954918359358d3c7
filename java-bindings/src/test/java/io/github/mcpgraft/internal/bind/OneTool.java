package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.function.Consumer;

/** Calls a method as a tool. Arguments pass through the engine's own checker, as in production. */
public final class OneTool {
  private OneTool() {}

  /** The text of the result, after "failed: " if it is an error. JSON has single quotes. */
  public static String call(
      Object target, String method, Consumer<ToolBuilder> settings, String arguments) {
    InProcessClient client = new InProcessClient();
    McpServer.Builder builder =
        McpServer.sync(client)
            .allowAnonymous()
            .noHostIdentity()
            .tool("it", target, method, t -> settings.accept(t.readOnly().description("A tool")));
    try (McpServer server = builder.register()) {
      server.start();
      InProcessClient.Result result = client.call("it", arguments.replace('\'', '"'));
      return (result.isError() ? "failed: " : "") + result.text().replace('"', '\'');
    }
  }
}
