package io.github.mcpgraft;

import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.internal.spec.TransportSpec;

/**
 * Serves the client that started this process, over standard input and output. Create it first
 * thing in {@code main}: from then on, whatever else is printed goes to standard error, but earlier
 * output cannot be recalled.
 */
public final class StdioServerTransport implements ServerTransport {
  private final TransportSpec spec = new TransportSpec(TransportSpec.Type.STDIO);

  /** Takes standard output for the protocol, for the life of the process. */
  public StdioServerTransport() {
    Channel.ask(Request.CLAIM_OUTPUT, 0);
    // Unix needs no more, but on Windows the library cannot move the JVM's own handle.
    System.setOut(System.err);
  }

  @Override
  public Object link() {
    return spec;
  }
}
