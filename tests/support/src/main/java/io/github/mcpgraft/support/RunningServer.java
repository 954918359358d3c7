package io.github.mcpgraft.support;

import io.github.mcpgraft.McpServer;

/** A server that runs until this is closed. A suite extends it with its own tools and callers. */
public class RunningServer implements AutoCloseable {
  public final McpServer server;

  /** Registers and starts the server. */
  public RunningServer(McpServer.Builder builder) {
    server = start(builder);
  }

  /** A started server, for a test that closes it itself. */
  public static McpServer start(McpServer.Builder builder) {
    McpServer server = builder.register();
    server.start();
    return server;
  }

  /** A client with no key, for a server on a port of its own. */
  public Http client() {
    return Http.mcp(server.port());
  }

  /** The same, with an API key. */
  public Http client(String key) {
    return client().header("X-API-Key", key);
  }

  @Override
  public void close() {
    server.close();
  }
}
