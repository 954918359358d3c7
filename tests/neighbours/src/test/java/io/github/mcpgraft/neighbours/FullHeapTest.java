package io.github.mcpgraft.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Workers and permits outlast a heap that the host itself has filled. */
@EnabledOnOs(OS.LINUX)
class FullHeapTest {
  private static final String ANY = "{\"type\":\"object\"}";

  /** Calls that are under way when the heap fills, and end while it is full. */
  public static final class Tools implements Setup {
    @Override
    public void configure(McpServer.Builder server, Path folder) {
      server.tool("now", ANY, (arguments, context) -> onceFull(), tool -> tool.readOnly());
      server.tool(
          "later",
          ANY,
          (arguments, context) ->
              CompletableFuture.supplyAsync(Tools::onceFull, task -> new Thread(task).start()),
          tool -> tool.readOnly().timeout(Duration.ofSeconds(3)));
    }

    private static String onceFull() {
      Host.awaitFullHeap();
      return "done";
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyPermitComesBackAndNoWorkerDies(Mount mount, @TempDir Path folder) {
    // The serial collector gives up on a full heap soonest.
    try (Scene scene = new Scene(mount, folder, Tools.class, "-XX:+UseSerialGC");
        Crowd crowd = new Crowd()) {
      Http greedy = scene.greedy.header("Accept", "application/json");
      crowd.post(3, greedy, Rpc.call(1, "now", "{}"));
      crowd.post(2, greedy, Rpc.call(1, "later", "{}"));
      Wait.until("the calls to run", () -> scene.ask("running").equals("5"));
      assertThat(scene.ask("fill")).isEqualTo("filled");

      Wait.until("every permit to come back", () -> scene.ask("running").equals("0"));
      assertThat(scene.host.output()).doesNotContainPattern("thread \"mcp-graft");
      // Tomcat's own threads may not have survived, so only our listener can be asked for more.
      if (mount == Mount.LISTENER) {
        crowd.post(32, greedy, Rpc.call(1, "work", "{\"slow\":true}"));
        Wait.until("a whole share to run", () -> scene.ask("running").equals("32"));
        assertThat(scene.quietCall().text()).isEqualTo("done");
        scene.release();
      }
    }
  }
}
