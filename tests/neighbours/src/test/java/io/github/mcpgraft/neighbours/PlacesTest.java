package io.github.mcpgraft.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Unchecked;
import io.github.mcpgraft.support.Wait;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One caller takes only its share of the permits, threads, connections and streams. */
@EnabledOnOs(OS.LINUX)
class PlacesTest {
  @RegisterExtension static final Scenes SCENES = new Scenes(Tools.class);

  /** A tool that old code would have. */
  public static final class Tools implements Setup {
    @Override
    public void configure(McpServer.Builder server, Path folder) {
      server.tools(this);
    }

    @Tool(description = "Returns with its thread's interrupt flag set", readOnly = true)
    public String interrupted() {
      Thread.currentThread().interrupt();
      return "restored the flag";
    }
  }

  @ParameterizedTest
  @EnumSource
  void slowCallsToTheQuietCallersOwnTool(Mount mount) {
    Scene scene = SCENES.on(mount);
    try (Crowd crowd = new Crowd()) {
      scene.endure(
          "1,100 slow calls",
          () -> {
            crowd.post(1100, scene.greedy, Rpc.call(1, "work", "{\"slow\":true}"));
            Wait.until("them to run", () -> Integer.parseInt(scene.ask("running")) >= 32);
          });
    } finally {
      scene.release();
    }
  }

  @ParameterizedTest
  @EnumSource
  void uploadsThatStall(Mount mount) {
    Scene scene = SCENES.on(mount);
    try (Crowd crowd = new Crowd()) {
      scene.endure(
          "300 stalled uploads",
          () -> {
            crowd.begin(64, scene.greedy.header("Content-Length", "4000000"), new byte[] {'{'});
            crowd.begin(236, scene.greedy.header("Content-Length", "100"), new byte[] {'{'});
            Wait.until("them to be counted", () -> scene.memory() > 40_000_000);
          });
      String padded =
          Rpc.call(1, "work", "{\"slow\":false}")
              + new String(new char[4_000_000]).replace('\0', ' ');
      assertThat(scene.quiet.post(padded).text()).isEqualTo("done");
    }
    Wait.until("the memory to come back", () -> scene.memory() == 0);
  }

  @ParameterizedTest
  @EnumSource
  void idleStreamsWithoutEnd(Mount mount) {
    Scene scene = SCENES.on(mount);
    int tries = Scene.SECONDS > 0 ? 10_000 : 2_250;
    List<HttpReply> open = new ArrayList<>();
    try {
      scene.endure(
          tries + " idle streams",
          () -> {
            for (int i = 0; i < tries; i++) {
              HttpReply reply = scene.greedy.at("/mcp/sse").get();
              if (reply.isEventStream()) {
                open.add(reply);
              } else {
                assertThat(reply.body()).contains("Close one, or try again later");
              }
            }
          });
      assertThat(open.size()).isBetween(300, tries - 1);
      try (HttpReply stream = scene.quiet.at("/mcp/sse").get()) {
        Http session = scene.quiet.at(stream.nextEvent().get("data"));
        assertThat(session.call("work", "{\"slow\":false}").status()).isEqualTo(202);
        assertThat(stream.text()).isEqualTo("done");
      }
    } finally {
      open.forEach(HttpReply::close);
    }
    Wait.until("the streams to end", () -> scene.memory() == 0);
    assertThat(scene.host.output())
        .as("the log, after hang-ups")
        .doesNotContain("SEVERE", "Exception");
  }

  /** In a container, connections are the container's to share. */
  @Test
  void connectionsThatSayNothingOrNeverFinishAHead() {
    Scene scene = SCENES.on(Mount.LISTENER);
    byte[] head =
        ("POST /mcp HTTP/1.1\r\nX-Long: " + new String(new char[60_000]).replace('\0', 'a'))
            .getBytes();
    try (Crowd crowd = new Crowd()) {
      scene.endure(
          "6,000 silent connections",
          () -> {
            crowd.open(6000, () -> Unchecked.get(() -> new Socket("127.0.0.1", scene.port)));
            for (Socket socket : crowd.sockets.subList(4000, 6000)) {
              Unchecked.run(() -> socket.getOutputStream().write(head));
            }
          });
      assertThat(crowd.sockets.get(0))
          .matches(oldest -> Unchecked.get(() -> oldest.getInputStream().read()) < 0);
      try (HttpReply stream = scene.quiet.at("/mcp/sse").get()) {
        assertThat(stream.isEventStream()).isTrue();
      }
    }
    Wait.until("the memory to come back", () -> scene.memory() == 0);
  }

  @ParameterizedTest
  @EnumSource
  void aToolThatReturnsWithItsInterruptFlagSetIsAnswered(Mount mount) {
    Scene scene = SCENES.on(mount);
    assertThat(scene.greedy.call("interrupted", "{}").text()).isEqualTo("restored the flag");
    assertThat(scene.greedy.header("Accept", "text/event-stream").call("interrupted", "{}").text())
        .isEqualTo("restored the flag");
  }
}
