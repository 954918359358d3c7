package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.hosts.war.ShopServlet;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class HangUpTest {
  private static final int STREAMS = 100;

  @ParameterizedTest
  @EnumSource(names = "JETTY_6", mode = EnumSource.Mode.EXCLUDE)
  void streamsWhoseClientsHaveGoneAreClosedAndLogNothing(Container.Kind kind, @TempDir Path folder)
      throws IOException {
    try (Container container = new Container(kind, folder)) {
      War war = new War().parameter("mcp.allow-anonymous", "true");
      container.deploy(
          "/shop", war.parameter("mcp.heartbeat", "100ms").servlet(ShopServlet.class, "/mcp/*"));
      assertThat(container.at("/shop/mcp").call("count", "{}").text()).isEqualTo("1");
      int before = Integer.parseInt(container.ask("descriptors"));
      int logged = container.child.stderr().length();
      for (int i = 0; i < STREAMS; i++) {
        try (HttpReply stream = container.at("/shop/mcp/sse").get()) {
          assertThat(stream.nextEvent()).containsEntry("event", "endpoint");
        }
      }
      Wait.until(
          "their sockets to close",
          () -> Integer.parseInt(container.ask("descriptors")) <= before + STREAMS / 20);
      assertThat(container.child.stderr().substring(logged)).isEmpty();
    }
  }
}
