package io.github.mcpgraft.protocol;

import static io.github.mcpgraft.conformance.Quoted.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.protocol.ShopServer.Mount;
import io.github.mcpgraft.support.FileTransfer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Wait;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A stream lasts no longer than the key that opened it. */
class RevokedKeyTest {
  private static final String ANN = "sample-key-of-ann-0001";
  private static final String BEN = "sample-key-of-ben-0002";

  @ParameterizedTest
  @EnumSource(names = {"LISTENER", "TOMCAT"})
  void everyStreamOfARevokedKeyEndsAndNoOther(Mount mount, @TempDir Path folder) throws Exception {
    Path keys = list(folder, ANN, BEN);
    try (ShopServer shop =
            new ShopServer(
                mount, server -> server.apiKeyFile(keys).heartbeat(Duration.ofMillis(100)));
        HttpReply sse = shop.sse.header("X-API-Key", ANN).get();
        HttpReply notices = ProxiesTest.joined(shop.streamable.header("X-API-Key", ANN)).get();
        HttpReply listen = listen(shop.streamable.header("X-API-Key", ANN));
        HttpReply bens = shop.sse.header("X-API-Key", BEN).get()) {
      assertThat(new HttpReply[] {sse, notices, listen}).allMatch(HttpReply::isEventStream);
      Http bensPosts = shop.sse.at(bens.nextEvent().get("data"));

      list(folder, BEN);
      for (HttpReply stream : new HttpReply[] {sse, notices, listen}) {
        Wait.until("the stream ends", () -> stream.nextEvent() == null);
      }
      assertThat(ProxiesTest.callThrough(bens, bensPosts)).isEqualTo("42");
    }
  }

  @Test
  void theUrlsOfARevokedKeysFilesEndToo(@TempDir Path folder) throws Exception {
    McpServer.Builder builder = McpServer.sync(new HttpServerTransport(0)).tools(new Archive());
    try (RunningServer server = new RunningServer(builder.apiKeyFile(list(folder, ANN, BEN)))) {
      Http anns = Http.to(FileTransfer.createUpload(server.client(ANN)).getString("url"));
      Http bens = Http.to(FileTransfer.createUpload(server.client(BEN)).getString("url"));
      assertThat(anns.get().status()).isEqualTo(200);
      list(folder, BEN);
      Wait.until("the URL is gone", () -> anns.get().status() == 404);
      assertThat(bens.get().status()).isEqualTo(200);
    }
  }

  private static HttpReply listen(Http client) {
    String params =
        json(
            "{'notifications':{'toolsListChanged':true},'_meta':{"
                + "'io.modelcontextprotocol/protocolVersion':'2026-07-28',"
                + "'io.modelcontextprotocol/clientCapabilities':{}}}");
    return client
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", "subscriptions/listen")
        .post(Rpc.request(1, "subscriptions/listen", params));
  }

  private static Path list(Path folder, String... keys) throws Exception {
    StringJoiner file = new StringJoiner(",", "{'version':1,'keys':[", "]}");
    for (String key : keys) {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8));
      String name = key.split("-")[3];
      file.add(String.format("{'name':'%s','sha256':'%064x'}", name, new BigInteger(1, digest)));
    }
    Path draft = Files.write(folder.resolve("draft"), json(file.toString()).getBytes(UTF_8));
    return Files.move(draft, folder.resolve("keys.json"), StandardCopyOption.ATOMIC_MOVE);
  }
}
