package io.github.mcpgraft.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFileTest {
  /** The SHA-256 of "key". */
  private static final String HASH =
      "2c70e12b7a0646f92279f427c7b38e7334d8e5389cff167a1dc30e73f826b683";

  @TempDir Path folder;

  private Path save(String name, String encoding) throws IOException {
    String text =
        String.format(
            "%s{\"version\":1,\r\n\"keys\":[{\"name\":\"%s\",\"sha256\":\"%s\",\"note\":\"笔记本\"}]}",
            encoding.startsWith("UTF") ? "\uFEFF" : "", name, HASH);
    return Files.write(folder.resolve("keys.json"), text.getBytes(encoding));
  }

  private static McpServer serve(Path file) {
    return RunningServer.start(
        McpServer.sync(new HttpServerTransport(0)).apiKeyFile(file).tools(new Shop()));
  }

  private static Http holder(McpServer server) {
    return Http.mcp(server.port()).header("X-API-Key", "key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileIsReadAsWindowsSavesIt(String encoding) throws IOException {
    try (McpServer server = serve(save("张伟", encoding))) {
      assertThat(Served.whoIs(holder(server))).isEqualTo("key:张伟");
    }
  }

  @Test
  void anotherEncodingMaySpoilANoteButNeverAName() throws IOException {
    try (McpServer server = serve(save("carol", "GBK"))) {
      assertThat(Served.whoIs(holder(server))).isEqualTo("key:carol");
    }
    assertThatThrownBy(() -> serve(save("张伟", "GBK"))).hasMessageContaining("as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatIsDeletedOrEmptiedRevokesItsKeysUntilItIsBack(boolean deleted) throws IOException {
    Path file = save("carol", "UTF-8");
    try (McpServer server = serve(file)) {
      Http health = Http.mcp(server.port()).at("/mcp/health");
      assertThat(Served.whoIs(holder(server))).isEqualTo("key:carol");
      if (deleted) {
        Files.delete(file);
      } else {
        Files.write(file, new byte[0]);
      }
      Wait.until("health is down", () -> health.get().status() == 503);
      assertThat(holder(server).call("whoAmI", "{}").status()).isEqualTo(401);
      save("carol", "UTF-8");
      Wait.until("health is up", () -> health.get().status() == 200);
      assertThat(Served.whoIs(holder(server))).isEqualTo("key:carol");
    }
  }
}
