package io.github.mcpgraft.safety;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.logging.FileHandler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SIGTERM finds calls running, in a host that has only java.util.logging. */
class AuditAtExitTest {
  private static final int CALLS = 10;

  static final class Service {
    private static final Logger AUDIT = Logger.getLogger("mcpgraft.audit");

    public static void main(String[] args) throws IOException {
      McpServer.Builder builder = McpServer.sync(new HttpServerTransport(0));
      if (args[0].endsWith("File")) {
        FileHandler file = new FileHandler(args[1]);
        file.setFormatter(new SimpleFormatter());
        AUDIT.setUseParentHandlers(args[0].equals("rootFile"));
        (args[0].equals("rootFile") ? Logger.getLogger("") : AUDIT).addHandler(file);
      }
      if (args[0].equals("failingSink")) {
        builder.auditSink(
            line -> {
              throw new IllegalStateException("the queue is down");
            });
      } else if (args[0].equals("hungSink")) {
        builder.auditSink(line -> new CompletableFuture<>().join());
        builder.shutdownGrace(Duration.ofSeconds(2));
      } else {
        builder.auditToLogger();
      }
      CompletableFuture<Void> exiting = new CompletableFuture<>();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> exiting.complete(null)));
      McpServer server =
          builder
              .allowAnonymous()
              .tool(
                  "work",
                  "{\"type\":\"object\"}",
                  (arguments, context) -> {
                    System.out.println("working " + arguments.get("n"));
                    exiting.join();
                    Thread.sleep(300);
                    return "done";
                  },
                  tool -> tool.readOnly())
              .register();
      server.start();
      System.out.println("port " + server.port());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"console", "ownFile", "rootFile", "failingSink", "hungSink"})
  void everyCallHasItsRecord(String setup, @TempDir Path folder) throws IOException {
    Path file = Files.createFile(folder.resolve("audit.log"));
    Jvm jvm =
        Jvm.main(Service.class, setup, file)
            .classPath(Outside.jar(), Jvm.locationOf(Service.class));
    try (Child service = jvm.start()) {
      Http client = Http.mcp(Integer.parseInt(service.awaitOutput("port (\\d+)\n")));
      for (int n = 0; n < CALLS; n++) {
        String call = Rpc.call(n, "work", "{\"n\":" + n + "}");
        new Thread(() -> client.post(call).close()).start();
      }
      Wait.until("all calls run", () -> service.stdout().split("working ").length > CALLS);
      service.terminate().awaitExit();
      String inFile = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
      for (int n = 0; n < CALLS; n++) {
        assertThat(setup.equals("ownFile") ? inFile : inFile + service.stderr())
            .contains("\"arguments\":{\"n\":" + n + "}");
      }
    }
  }
}
