package io.github.mcpgraft.internal.toolfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A server with a tool file, and its log. */
abstract class ToolFileFixture {
  static final String KEYS = "api-key: {alice: sample-key-of-alice, bob: sample-key-of-bobby}";
  private static final Logger LOG = Logger.getLogger("mcpgraft");

  @TempDir Path folder;
  final Library library = new Library();
  final BlockingQueue<String> logged = new LinkedBlockingQueue<>();
  InProcessClient client;
  McpServer server;

  private final Handler handler =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          logged.add(record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  @BeforeEach
  void listen() {
    LOG.setUseParentHandlers(false);
    LOG.addHandler(handler);
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.close();
    }
    LOG.removeHandler(handler);
    LOG.setUseParentHandlers(true);
  }

  Path write(String... lines) throws IOException {
    return Files.write(
        folder.resolve("mcp.yaml"), ("version: 1\n" + String.join("\n", lines)).getBytes(UTF_8));
  }

  McpServer.Builder builder() {
    client = new InProcessClient();
    return McpServer.sync(client).noHostIdentity().bean("library", library);
  }

  void serve(McpServer.Builder builder) {
    server = builder.register();
    server.start();
  }

  void serve(String... lines) throws IOException {
    serve(builder().toolFile(write(lines)));
  }

  InProcessClient as(String caller) {
    return client.header("X-API-Key", "sample-key-of-" + caller);
  }

  /** Saves the file, and gives what is logged of the reload. */
  String reload(String... lines) throws Exception {
    write(lines);
    return awaitLog("The tool file was");
  }

  String awaitLog(String part) throws InterruptedException {
    String line;
    do {
      line = Objects.requireNonNull(logged.poll(2, TimeUnit.MINUTES), part);
    } while (!line.contains(part));
    return line;
  }
}
