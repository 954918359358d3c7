package io.github.mcpgraft.conformance;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.ServletServerTransport;

/** The conformance server as a servlet. */
public final class ConformanceInTomcat {
  private ConformanceInTomcat() {}

  /** Serves on the port given. */
  public static void main(String[] arguments) throws Exception {
    ServletServerTransport transport = new ServletServerTransport();
    McpServer server = ConformanceServer.register(transport);
    EmbeddedTomcat tomcat =
        new EmbeddedTomcat(Integer.parseInt(arguments[0]), "", "/mcp/*", transport, context -> {});
    Runtime.getRuntime().addShutdownHook(new Thread(tomcat::close));
    ConformanceServer.announce(tomcat.port());
    server.awaitClose();
  }
}
