package io.github.mcpgraft.neighbours;

import io.github.mcpgraft.McpServer;
import java.nio.file.Path;

/** What a test class adds to the host's server. It needs a constructor with no parameters. */
interface Setup {
  /** Runs in the host's JVM. The folder is the scene's. */
  void configure(McpServer.Builder server, Path folder) throws Exception;
}
