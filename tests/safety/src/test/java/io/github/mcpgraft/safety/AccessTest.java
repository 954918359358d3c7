package io.github.mcpgraft.safety;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.Caller;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Logged;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  @TempDir Path folder;

  private static Http withKeyIn(String place, Http client, String path) {
    if (place.startsWith("?")) {
      return client.at(path + place + Shop.ALICE_KEY);
    }
    return client
        .at(path)
        .header(place, ("Authorization".equals(place) ? "Bearer " : "") + Shop.ALICE_KEY);
  }

  private static String keyFile(String name, String key, String expires) throws Exception {
    byte[] digest = MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8));
    return String.format(
        "{\"version\":1,\"keys\":[{\"name\":\"%s\",\"sha256\":\"%064x\",\"expires\":\"%s\"}]}",
        name, new BigInteger(1, digest), expires);
  }

  @ParameterizedTest
  @ValueSource(strings = {"X-API-Key", "Authorization", "?api_key=", "?apiKey="})
  void aKeyWorksInEachPlaceAndItsStreamTakesPostsWithoutIt(String place) {
    try (Served served = new Served(server -> server);
        HttpReply stream = withKeyIn(place, served.stranger, "/sse").get()) {
      assertThat(Served.whoIs(withKeyIn(place, served.stranger, "/mcp"))).isEqualTo("key:alice");

      String endpoint = stream.nextEvent().get("data");
      assertThat(endpoint).doesNotContain(Shop.ALICE_KEY);
      assertThat(served.stranger.at(endpoint).call("whoAmI", "{}").status()).isEqualTo(202);
      assertThat(stream.text()).isEqualTo("key:alice");
      assertThat(served.bob.at(endpoint).call("whoAmI", "{}").status()).isBetween(400, 404);
    }
  }

  @Test
  void aMissingWrongOrConflictingKeyGets401AndNoKeyIsLogged() {
    try (Logged log = new Logged("ROOT");
        Served served = new Served(McpServer.Builder::auditToLogger)) {
      HttpReply keyless = served.stranger.at("/sse").get();
      assertThat(keyless.status()).isEqualTo(401);
      assertThat(keyless.body()).contains("API key is missing", "X-API-Key");
      assertThat(
              served
                  .stranger
                  .header("X-API-Key", Shop.ALICE_KEY + "x")
                  .call("whoAmI", "{}")
                  .status())
          .isEqualTo(401);
      for (int i = 0; i < 2; i++) {
        assertThat(served.bob.at("/mcp?api_key=" + Shop.ALICE_KEY).call("whoAmI", "{}").status())
            .isEqualTo(401);
      }
      served.server.close();
      assertThat(log.lines).filteredOn(line -> line.contains("noKeysInQuery()")).hasSize(1);
      assertThat(log.lines).filteredOn(line -> line.contains("unauthenticated")).hasSize(4);
      assertThat(log.lines.toString()).doesNotContain("sample-key");
    }
  }

  @Test
  void everyFaultInTheSettingsIsListedAtOnce() {
    McpServer.Builder builder =
        McpServer.sync(new HttpServerTransport(0))
            .tools(new Shop())
            .apiKey("alice", System.getenv("NO_SUCH_VARIABLE"))
            .rateLimit(0)
            .timeout(Duration.ZERO)
            .allowOrigins("chat.test")
            .apiKeysFromEnvironment("NO_SUCH_VARIABLE")
            .configure("hold", t -> t.maxConcurrent(-1));
    assertThatThrownBy(builder::register)
        .hasMessageContainingAll(
            "apiKey(\"alice\", ...): the key is null or empty",
            "rateLimit must be at least 1",
            "timeout must be from",
            "allowOrigins takes",
            "apiKeysFromEnvironment(\"NO_SUCH_VARIABLE\")",
            "hold: maxConcurrent must be");
    assertThatThrownBy(McpServer.sync(new HttpServerTransport(0)).tools(new Shop())::register)
        .hasMessageContaining("must say who may call it");
  }

  @Test
  void keysInAFileRotateAndExpireWithoutARestart() throws Exception {
    Path file =
        Files.write(
            folder.resolve("keys.json"), keyFile("carol", "old", "2999-01-01").getBytes(UTF_8));
    try (Served served = new Served(server -> server.apiKeyFile(file))) {
      Http withOld = served.stranger.header("X-API-Key", "old");
      Http withNew = served.stranger.header("X-API-Key", "new");
      assertThat(Served.whoIs(withOld)).isEqualTo("key:carol");

      Files.write(file, keyFile("carol", "new", "2999-01-01").getBytes(UTF_8));
      Wait.until("the new key to work", () -> withNew.call("whoAmI", "{}").status() == 200);
      assertThat(withOld.call("whoAmI", "{}").status()).isEqualTo(401);

      Files.write(file, keyFile("carol", "new", "2020-01-01").getBytes(UTF_8));
      Wait.until(
          "the key to expire", () -> withNew.call("whoAmI", "{}").body().contains("has expired"));
    }
  }

  static final class FromEnvironment {
    public static void main(String[] args) {
      try (Served served = new Served(server -> server.apiKeysFromEnvironment("MCP_KEYS"))) {
        System.out.println(Served.whoIs(served.stranger.header("X-API-Key", "key")));
      }
    }
  }

  @Test
  void keysComeFromTheEnvironmentToo() throws Exception {
    assertThat(
            Jvm.main(FromEnvironment.class)
                .env("MCP_KEYS", keyFile("dan", "key", "2999-01-01"))
                .start()
                .finish())
        .contains("key:dan");
  }

  @Test
  void theApplicationsAuthenticatorsAreAskedInOrderAndFailClosed() {
    try (Served served =
        new Served(
            server ->
                server
                    .authenticator(
                        request -> {
                          if ("locked".equals(request.header("x-user"))) {
                            throw new ToolException("That account is locked.");
                          } else if ("broken".equals(request.header("x-user"))) {
                            throw new IOException("the directory at ldap.test is down");
                          }
                          return null;
                        })
                    .authenticator(
                        request ->
                            request.header("X-User") == null
                                ? null
                                : new Caller(request.header("X-User"), Collections.emptySet())
                                    .withAttribute("from", request.peer())))) {
      Http user = served.stranger.header("X-User", "erin");
      assertThat(Served.whoIs(user)).isEqualTo("host:erin");
      assertThat(user.call("attribute", "{\"name\":\"from\"}").text()).isEqualTo("127.0.0.1");
      assertThat(served.stranger.call("whoAmI", "{}").status()).isEqualTo(401);
      assertThat(user.header("X-User", "locked").call("whoAmI", "{}").body())
          .contains("That account is locked.");
      HttpReply broken = user.header("X-User", "broken").call("whoAmI", "{}");
      assertThat(broken.status()).isEqualTo(503);
      assertThat(broken.body()).doesNotContain("ldap.test");
    }
  }

  @Test
  void anotherSiteAndAnUnknownHostAreRefusedWithTheSettingToChange() {
    try (Served served = new Served(server -> server)) {
      assertThat(Served.whoIs(served.alice.header("Host", "localhost"))).isEqualTo("key:alice");
      HttpReply host = served.alice.header("Host", "shop.test").call("whoAmI", "{}");
      HttpReply origin = served.alice.header("Origin", "https://chat.test").call("whoAmI", "{}");
      assertThat(Arrays.asList(host.status(), origin.status())).containsOnly(403);
      assertThat(host.body()).contains("allowHosts");
      assertThat(origin.body()).contains("allowOrigins");
    }
  }

  @Test
  void anAllowedPagePassesItsPreflightAndCanReadTheSession() {
    try (Served served =
        new Served(server -> server.allowHosts("shop.test").allowOrigins("https://chat.test"))) {
      Http page =
          served.stranger.header("Host", "shop.test:8090").header("Origin", "https://chat.test");
      HttpReply preflight =
          page.header("Access-Control-Request-Method", "POST")
              .header("Access-Control-Request-Headers", "mcp-protocol-version,mcp-session-id")
              .send("OPTIONS", null);
      assertThat(preflight.status()).isEqualTo(204);
      assertThat(preflight.header("Access-Control-Allow-Headers"))
          .contains("mcp-protocol-version", "mcp-session-id");

      HttpReply opened =
          page.header("Host", "shop.test")
              .header("X-API-Key", Shop.ALICE_KEY)
              .post(Rpc.initialize("2025-11-25"));
      assertThat(opened.status()).isEqualTo(200);
      assertThat(opened.header("Access-Control-Allow-Origin")).isEqualTo("https://chat.test");
      assertThat(opened.header("Access-Control-Expose-Headers"))
          .contains("Mcp-Session-Id", "WWW-Authenticate");
    }
  }

  @Test
  void aStreamBehindAProxyAdvertisesThePublicPath() {
    try (Served served = new Served(server -> server.publicPrefix("/gw"));
        HttpReply stream = served.alice.at("/sse").get()) {
      String endpoint = stream.nextEvent().get("data");
      assertThat(endpoint).startsWith("/gw/");
      assertThat(
              served.stranger.at(endpoint.substring("/gw".length())).call("whoAmI", "{}").status())
          .isEqualTo(202);
    }
  }
}
