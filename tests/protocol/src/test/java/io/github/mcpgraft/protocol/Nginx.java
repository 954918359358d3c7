package io.github.mcpgraft.protocol;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** nginx with its default proxy settings, passing {@code /gw/} to these ports in turn. */
final class Nginx implements AutoCloseable {
  private final int port = Ports.free();
  private final Child process;

  Nginx(Path directory, int... upstreams) throws IOException {
    List<String> lines =
        new ArrayList<>(
            Arrays.asList(
                "daemon off; master_process off; pid nginx.pid;",
                "events {}",
                "http { access_log off;"));
    for (String kind : Arrays.asList("client_body", "proxy", "fastcgi", "uwsgi", "scgi")) {
      lines.add(kind + "_temp_path " + kind + ";");
    }
    lines.add("upstream localhost {");
    Arrays.stream(upstreams).forEach(upstream -> lines.add("server 127.0.0.1:" + upstream + ";"));
    lines.add(
        "} server { listen 127.0.0.1:"
            + port
            + "; location /gw/ { proxy_pass http://localhost/; } } }");
    Path settings = Files.write(directory.resolve("nginx.conf"), lines);
    process =
        Child.start(Outside.program("nginx"), "-e", "stderr", "-p", directory, "-c", settings)
            .awaitPort(port);
  }

  /** A client for a path of the upstream servers. */
  Http at(String path) {
    return Http.mcp(port).at("/gw" + path);
  }

  @Override
  public void close() {
    process.close();
  }
}
