package io.github.mcpgraft.neighbours;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** When the host's code hangs, that shows, and other callers are still served. */
@EnabledOnOs(OS.LINUX)
class HangingTest {
  @RegisterExtension static final Scenes SCENES = new Scenes(Hangs.class);

  private static final String ANY = "{\"type\":\"object\"}";

  /** Tools and an authenticator that wait to be released. */
  public static final class Hangs implements Setup {
    @Override
    public void configure(McpServer.Builder server, Path folder) {
      server.rateLimit(1_000_000);
      for (String name : new String[] {"first", "second"}) {
        server.tool(
            name,
            ANY,
            (arguments, context) -> {
              Host.awaitRelease();
              return "done";
            },
            tool -> tool.readOnly().timeout(Duration.ofMillis(500)));
      }
      server.authenticator(
          request -> {
            Host.awaitRelease();
            return null;
          });
    }
  }

  private static void awaitHealth(Scene scene, String status) {
    Http health = Http.mcp(scene.port).at("/mcp/health");
    Wait.until("health to be " + status, () -> health.get().body().contains(status));
  }

  /** While the quiet caller holds a place, a flood is refused the last one of its own share. */
  private static void retryUntilLogged(Scene scene, Crowd crowd, Http caller, String line) {
    Wait.until(
        line,
        () -> {
          crowd.post(1, caller, Rpc.call(1, "second", "{}"));
          Thread.sleep(500);
          return scene.host.output().contains(line);
        });
  }

  private static void recover(Scene scene) {
    Http health = Http.mcp(scene.port).at("/mcp/health");
    Wait.until(
        "recovery", () -> !scene.ask("release").isEmpty() && health.get().body().contains("UP"));
    scene.release();
  }

  @ParameterizedTest
  @EnumSource
  void hungCallsShowInHealthAndInTheLog(Mount mount) {
    Scene scene = SCENES.on(mount);
    try (Crowd crowd = new Crowd()) {
      scene.endure(
          "64 hung calls",
          () -> {
            crowd.post(32, scene.greedy, Rpc.call(1, "first", "{}"));
            crowd.post(32, scene.greedy, Rpc.call(1, "second", "{}"));
            retryUntilLogged(
                scene, crowd, scene.greedy, "no room for calls: 48 passed the deadline");
            awaitHealth(scene, "DEGRADED");
          });
    } finally {
      recover(scene);
    }
    scene.host.awaitOutput("There is room for calls again");
  }

  @ParameterizedTest
  @EnumSource
  void hungAuthenticatorsShowInHealthAndInTheLog(Mount mount) {
    Scene scene = SCENES.on(mount);
    try (Crowd crowd = new Crowd()) {
      scene.endure(
          "64 hung authenticators",
          () -> {
            crowd.post(64, Http.mcp(scene.port), Rpc.call(1, "first", "{}"));
            retryUntilLogged(
                scene, crowd, Http.mcp(scene.port), "no room for authenticators or access checks");
            awaitHealth(scene, "DOWN");
          });
    } finally {
      recover(scene);
    }
  }
}
