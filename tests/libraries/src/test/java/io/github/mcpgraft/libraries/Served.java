package io.github.mcpgraft.libraries;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;

/** One server for each test. JSON is written with single quotes. */
abstract class Served {
  final InProcessClient client = new InProcessClient();

  private McpServer server;

  void serve(Consumer<McpServer.Builder> settings) {
    McpServer.Builder builder = McpServer.sync(client).allowAnonymous();
    settings.accept(builder);
    server = builder.register();
    server.start();
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.close();
    }
  }

  /** The text of a result, after "failed: " if it is an error. */
  String call(String tool, String arguments) {
    InProcessClient.Result result = client.call(tool, arguments.replace('\'', '"'));
    return (result.isError() ? "failed: " : "") + result.text().replace('"', '\'');
  }
}
