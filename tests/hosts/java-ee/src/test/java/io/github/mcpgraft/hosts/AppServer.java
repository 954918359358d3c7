package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A Java EE server on loopback. Its users are alice, a manager, and bob, both of the staff. The
 * agent serves whatever is deployed at /unchanged.
 */
abstract class AppServer implements AutoCloseable {
  static final String PASSWORD = "sample-password";

  final int port = Ports.free();
  final Path folder;
  final Path toolFile;
  final boolean hasAgent;
  Child process;

  AppServer(Path folder, boolean hasAgent) throws IOException {
    this.hasAgent = hasAgent;
    this.folder = folder;
    toolFile = folder.resolve("mcp.yaml");
    write(toolFile, "version: 1\napplication: /unchanged\n");
  }

  /** Returns once the application runs. */
  abstract void deploy(Path archive) throws IOException;

  /** Returns once it is gone. */
  abstract void undeploy(Path archive) throws IOException;

  /** Makes the server let go of what its own pools remember of earlier applications. */
  void reusePools() throws IOException {}

  static Path download(String name) {
    return Paths.get(System.getProperty("servers"), name);
  }

  static void write(Path file, String text) throws IOException {
    Files.write(file, text.getBytes(UTF_8));
  }

  final void start(Object... arguments) {
    List<Object> command = new ArrayList<>();
    command.addAll(Arrays.asList(tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    // Caches of soft references would otherwise keep old class loaders until memory is short.
    command.addAll(Arrays.asList("-Xmx768m", "-XX:SoftRefLRUPolicyMSPerMB=0"));
    command.add("-Dmcp.async=true");
    if (hasAgent) {
      command.add("-javaagent:" + Outside.jar() + "=" + toolFile);
    }
    command.addAll(Arrays.asList(arguments));
    process = Child.start(command.toArray());
  }

  final String jcmd(String command) {
    return Child.start(tool("jcmd"), process.pid(), command).finish();
  }

  static Path tool(String name) {
    return Paths.get(System.getenv("JAVA8_HOME"), "bin", name);
  }

  @Override
  public void close() {
    process.close();
  }
}
