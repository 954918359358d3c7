package io.github.mcpgraft.replicas;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A Redis whose one user has a password and just the rights that the manual lists. */
final class Redis implements AutoCloseable {
  final int port = Ports.free();

  private final List<String> command = new ArrayList<>();
  private Child process;

  Redis(Path folder, String prefix, String... settings) throws IOException {
    List<String> lines = new ArrayList<>(Arrays.asList(settings));
    lines.addAll(Arrays.asList("bind 127.0.0.1", "port " + port, "save ''", "dir " + folder));
    lines.add("user service on >p@ss/word " + Manual.block("text").replace("ledger", prefix));
    command.add(Outside.program("redis-server"));
    command.add(Files.write(folder.resolve("redis.conf"), lines).toString());
    start();
  }

  static String url(String scheme, int port) {
    return scheme + "://service:p%40ss%2Fword@localhost:" + port + "/2";
  }

  String url() {
    return url("redis", port);
  }

  void start() {
    process = Child.start(command).awaitPort(port);
  }

  String run(String words) {
    return Child.start(Outside.program("redis-cli"), "-p", port, "-n", 2)
        .send(words)
        .finish()
        .trim();
  }

  void signal(String name) {
    Child.start("kill", "-" + name, process.pid()).finish();
  }

  @Override
  public void close() {
    process.process().destroyForcibly();
    process.awaitExit();
  }
}
