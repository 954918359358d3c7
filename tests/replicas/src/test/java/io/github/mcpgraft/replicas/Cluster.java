package io.github.mcpgraft.replicas;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Three replicas behind nginx. */
final class Cluster implements AutoCloseable {
  static final int SIZE = 3;

  private final int[] ports = {Ports.free(), Ports.free(), Ports.free()};
  private final int front = Ports.free();
  private final Child[] replicas = new Child[SIZE];
  private final List<Child> everyReplica = new ArrayList<>();
  private final IntFunction<Child> launch;
  private final Child nginx;

  Cluster(Path folder, IntFunction<Child> launch) throws IOException {
    this.launch = launch;
    String site = Manual.block("nginx").replace("listen 8080", "listen 127.0.0.1:" + front);
    for (int i = 0; i < SIZE; i++) {
      site = site.replace("10.0.0." + (i + 1) + ":8090", "127.0.0.1:" + ports[i]);
    }
    if (site.contains("10.0.0.")) {
      throw new IllegalStateException("Only loopback may be proxied to: " + site);
    }
    List<String> lines = new ArrayList<>();
    lines.add("daemon off; master_process off; pid nginx.pid; events {} http { access_log off;");
    for (String kind : Arrays.asList("client_body", "proxy", "fastcgi", "uwsgi", "scgi")) {
      lines.add(kind + "_temp_path " + kind + ";");
    }
    lines.add(site + "}");
    Path settings = Files.write(folder.resolve("nginx.conf"), lines);
    nginx = Child.start(Outside.program("nginx"), "-e", "stderr", "-p", folder, "-c", settings);
    nginx.awaitPort(front);
    for (int i = 0; i < SIZE; i++) {
      start(i);
    }
  }

  static Cluster ofLedgers(Path folder, String... options) throws IOException {
    return new Cluster(folder, port -> Jvm.main(Ledger.class, port).options(options).start());
  }

  void start(int index) {
    replicas[index] = launch.apply(ports[index]);
    everyReplica.add(replicas[index]);
    replicas[index].awaitPort(ports[index]);
  }

  Child replica(int index) {
    return replicas[index];
  }

  Http direct(int index) {
    return Http.mcp(ports[index]);
  }

  Http balanced() {
    return Http.mcp(front);
  }

  /** What all replicas, past and present, have printed that starts this way. */
  List<String> printed(String start) {
    return everyReplica.stream()
        .flatMap(replica -> Arrays.stream(replica.stdout().split("\n")))
        .filter(line -> line.startsWith(start))
        .collect(Collectors.toList());
  }

  @Override
  public void close() {
    nginx.close();
    everyReplica.forEach(Child::close);
  }
}
