package io.github.mcpgraft.internal.invoke;

import java.io.IOException;

/** A server, as a container's transport sees it. */
public interface Endpoint {
  /** Answers one request, running its tool on this thread; 503 unless the server is started. */
  void serve(HostExchange exchange) throws IOException;

  /** Starts the server; nothing happens if it runs already. */
  void start();

  /** Drains and closes the server. */
  void close();
}
