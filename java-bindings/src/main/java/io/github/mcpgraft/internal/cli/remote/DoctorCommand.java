package io.github.mcpgraft.internal.cli.remote;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Checks this machine, and a running server. */
@Command(
    name = "doctor",
    description = {
      "Checks that this machine and JVM can load the engine. Given a URL, also checks that server"
          + " and prints configuration for clients. It calls none of the server's tools.",
      "The key is taken from the variable " + Remote.KEY_VARIABLE + "."
    })
public final class DoctorCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "URL",
      converter = Remote.UrlConverter.class,
      description = "The endpoint, such as http://localhost:8080/mcp.")
  private URI url;

  @Mixin private Remote.Credentials credentials;

  private final Findings findings = new Findings();

  @Override
  public Integer call() throws IOException {
    Map<String, String> headers = credentials.headers();
    checkEngine();
    if (url != null) {
      ServerCheck check = new ServerCheck(url, headers, findings);
      if (check.run()) {
        System.out.print(new ClientConfiguration(check.name(), url, headers.keySet()).text());
      }
    }
    return findings.anyFailed() ? 1 : 0;
  }

  private void checkEngine() {
    findings.ok(
        "java",
        String.format(
            "%s (%s) on %s %s",
            System.getProperty("java.version"),
            System.getProperty("java.vendor"),
            System.getProperty("os.name"),
            System.getProperty("os.arch")));
    Logger.getLogger("").setLevel(Level.SEVERE);
    InProcessClient client = new InProcessClient();
    try (McpServer server = McpServer.sync(client).allowAnonymous().tools(new Probe()).register()) {
      server.start();
      InProcessClient.Result result = client.call("probe", "{}");
      if (result.isError()) {
        findings.fail("engine", result.text());
      } else {
        findings.ok("engine", "The native library loads and answers a call.");
      }
    } catch (IllegalStateException | LinkageError failure) {
      findings.fail("engine", failure.getMessage());
    }
  }

  /** The tool of the trial call. */
  public static final class Probe {
    /** Answers. */
    @Tool(description = "Answers", readOnly = true)
    public String probe() {
      return "ok";
    }
  }
}
