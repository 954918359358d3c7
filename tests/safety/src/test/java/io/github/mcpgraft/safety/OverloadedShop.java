package io.github.mcpgraft.safety;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.servlet.ServletServerTransport;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The server of the overload benchmark. It stops when its input ends. */
public final class OverloadedShop {
  private OverloadedShop() {}

  /** A tool that waits for a database, and one that does not. */
  public static final class Tools {
    @Tool(description = "Takes 50 ms", readOnly = true, maxConcurrent = 8)
    public String slow() throws InterruptedException {
      Thread.sleep(50);
      return "done";
    }

    @Tool(description = "Answers at once", readOnly = true)
    public String quick() {
      return "done";
    }
  }

  /** Takes {@code listener} or {@code servlet}, and a folder for the audit file. */
  public static void main(String[] args) throws Exception {
    ServletServerTransport servlet =
        "servlet".equals(args[0]) ? new ServletServerTransport() : null;
    Path folder = Paths.get(args[1]);
    try (HostApplication host = new HostApplication(folder, servlet);
        McpServer server =
            McpServer.sync(servlet == null ? new HttpServerTransport(0) : servlet)
                .apiKey("alice", Shop.ALICE_KEY)
                .rateLimit(1_000_000)
                .auditFile(folder.resolve("audit.jsonl"), Long.MAX_VALUE, 1)
                .tools(new Tools())
                .register()) {
      server.start();
      String mcp =
          servlet == null ? "http://127.0.0.1:" + server.port() + "/mcp" : host.url("/mcp");
      System.out.println("serving " + mcp + " " + host.url("/page") + " " + Shop.ALICE_KEY);
      System.in.read();
    }
  }
}
