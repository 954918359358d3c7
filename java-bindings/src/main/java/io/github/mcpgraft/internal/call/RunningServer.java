package io.github.mcpgraft.internal.call;

import java.io.IOException;

/** A server, as its transport sees it. */
public interface RunningServer {
  /** Answers one request, running its tool on this thread; 503 unless the server is started. */
  void serve(HostExchange exchange) throws IOException;

  /** Starts the server; nothing happens if it runs already. */
  void start();

  /** The port that the server listens on; 0 if it has none. */
  int port();

  /** Drains and closes the server. */
  void close();
}
