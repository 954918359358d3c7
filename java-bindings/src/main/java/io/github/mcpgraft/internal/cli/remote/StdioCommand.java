package io.github.mcpgraft.internal.cli.remote;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Lets a client that only starts commands reach a running service. */
@Command(
    name = "stdio",
    description = {
      "Relays a desktop client's standard input and output to a running server.",
      "The key is taken from the variable " + Remote.KEY_VARIABLE + "."
    })
public final class StdioCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "URL",
      converter = Remote.UrlConverter.class,
      description = "The endpoint, such as http://localhost:8080/mcp.")
  private URI url;

  @Mixin private Remote.Credentials credentials;

  @Override
  public Integer call() throws IOException, InterruptedException {
    new Relay(new Remote(url, credentials.headers(), 0), System.out).run(new Lines(System.in));
    return 0;
  }
}
