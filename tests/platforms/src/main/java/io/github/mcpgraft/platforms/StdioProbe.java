package io.github.mcpgraft.platforms;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.StdioServerTransport;
import java.io.PrintStream;

/** Serves on stdio, beside a logger that kept the old standard output. */
public final class StdioProbe {
  private StdioProbe() {}

  public static void main(String[] arguments) {
    PrintStream kept = System.out;
    McpServer.sync(new StdioServerTransport()).tools(new Greeter()).register().start();
    kept.println("noise from a logger");
    kept.flush();
  }
}
