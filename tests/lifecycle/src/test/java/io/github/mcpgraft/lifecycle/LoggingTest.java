package io.github.mcpgraft.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoggingTest {
  private static final String KEY = "sample-key-0123456789abcdef";

  public static class Service {
    public static void main(String[] args) {
      McpServer server =
          McpServer.sync(new HttpServerTransport(0))
              .apiKey("alice", KEY)
              .tools(new SampleTools())
              .register();
      server.start();
      System.out.println("port " + server.port());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "org.slf4j.Logger ch.qos.logback.classic.Logger ch.qos.logback.core.Appender, WARN  ?mcpgraft -",
    "org.apache.log4j.Logger, log4j WARN",
    "org.slf4j.Logger org.apache.log4j.Logger, log4j WARN",
    "io.github.mcpgraft.Tool, WARNING:"
  })
  void theEnginesEventsReachTheHostsLogger(String libraries, String prefix, @TempDir Path folder)
      throws Exception {
    Files.write(
        folder.resolve("log4j.properties"),
        Arrays.asList(
            "log4j.rootLogger=INFO,console",
            "log4j.appender.console=org.apache.log4j.ConsoleAppender",
            "log4j.appender.console.layout=org.apache.log4j.PatternLayout",
            "log4j.appender.console.layout.ConversionPattern=log4j %p %m%n"));
    List<Object> path =
        new ArrayList<>(Arrays.asList(folder, Outside.jar(), Jvm.locationOf(Service.class)));
    for (String library : libraries.split(" ")) {
      path.add(Jvm.locationOf(Class.forName(library)));
    }
    try (Child service = Jvm.main(Service.class).classPath(path.toArray()).start()) {
      Http client = Http.mcp(Integer.parseInt(service.awaitOutput("port (\\d+)\n")));
      client.at("/mcp?api_key=" + KEY).call("echo", "{\"text\":\"hi\"}").text();
      assertThat(service.awaitOutput(prefix + ".*(query|URL).*")).isNotEmpty();
      assertThat(service.output()).doesNotContain(KEY);
    }
  }
}
