package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.hosts.war.ShopServlet;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class RedeployTest {
  private static final int REDEPLOYS = Integer.getInteger("redeploys", 10);
  private static final String PARCEL = "{\"parcel\":{\"label\":\"a\",\"sent\":\"2026-03-01\"}}";

  @Test
  void redeploysLeaveNoThreadFileLibraryOrLoaderBehind(@TempDir Path folder) throws IOException {
    try (Container tomcat = new Container(Container.Kind.TOMCAT_9, folder)) {
      Path war =
          new War()
              .parameter("mcp.allow-anonymous", "true")
              .servlet(ShopServlet.class, "/mcp/*")
              .build(folder.resolve("war"), Container.Kind.TOMCAT_9);
      tomcat.deploy("/neighbour", war);
      deployUseAndUndeploy(tomcat, war);
      int descriptors = Integer.parseInt(tomcat.ask("descriptors"));
      for (int i = 0; i < REDEPLOYS; i++) {
        deployUseAndUndeploy(tomcat, war);
      }
      assertThat(mappedLibraries(tomcat))
          .as("one for each application in use at once")
          .isEqualTo(2);
      assertThat(tomcat.at("/neighbour/mcp").call("count", "{}").text()).isEqualTo("1");
      assertThat(tomcat.ask("threads")).isNotEqualTo("0");
      tomcat.ask("undeploy /neighbour");

      assertThat(tomcat.ask("threads")).isEqualTo("0");
      Wait.until("every loader is collected", () -> tomcat.ask("loaders").equals("0"));
      assertThat(Integer.parseInt(tomcat.ask("descriptors"))).isLessThanOrEqualTo(descriptors);
      try (Stream<Path> files = Files.walk(tomcat.temp)) {
        assertThat(files.filter(path -> path.toString().contains("graft"))).isEmpty();
      }
      assertThat(tomcat.child.output()).doesNotContain("memory leak", "SEVERE");
    }
  }

  private static long mappedLibraries(Container tomcat) throws IOException {
    try (Stream<String> maps = Files.lines(Paths.get("/proc/" + tomcat.child.pid() + "/maps"))) {
      return maps.filter(line -> line.contains("libmcp_graft"))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct()
          .count();
    }
  }

  private static void deployUseAndUndeploy(Container tomcat, Path war) {
    assertThat(tomcat.deploy("/shop", war)).isTrue();
    Http client = tomcat.at("/shop/mcp");
    assertThat(client.call("track", PARCEL).text()).contains("2026-03-01");
    assertThat(client.call("page", "{}").text()).contains("/shop/mcp");
    assertThat(client.call("later", "{}").text()).isEqualTo("later");
    assertThat(client.call("echo", "{}").text()).contains("text");
    assertThat(tomcat.ask("undeploy /shop")).isEqualTo("done");
  }

  @Test
  void anUndeployEndsAnOpenStream(@TempDir Path folder) throws IOException {
    try (Container tomcat = new Container(Container.Kind.TOMCAT_9, folder)) {
      War war = new War().parameter("mcp.allow-anonymous", "true");
      tomcat.deploy("/shop", war.servlet(ShopServlet.class, "/mcp/*"));
      try (HttpReply stream = tomcat.at("/shop/mcp/sse").get()) {
        assertThat(stream.nextEvent()).containsEntry("event", "endpoint");
        tomcat.ask("undeploy /shop");
        assertThat(stream.body()).doesNotContain("<html");
      }
      assertThat(tomcat.ask("threads")).isEqualTo("0");
      Wait.until("the loader is collected", () -> tomcat.ask("loaders").equals("0"));
    }
  }
}
