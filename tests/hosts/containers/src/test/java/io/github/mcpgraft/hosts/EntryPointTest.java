package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.hosts.war.RealmFilter;
import io.github.mcpgraft.hosts.war.ShopFilter;
import io.github.mcpgraft.hosts.war.ShopServlet;
import io.github.mcpgraft.hosts.war.SignedInServlet;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A WAR's settings, and a proxy in front of it. */
class EntryPointTest {
  private static final String NGINX =
      "daemon off; master_process off; pid nginx.pid; error_log stderr; events {} http {"
          + " access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;"
          + " uwsgi_temp_path t; scgi_temp_path t; server { listen 127.0.0.1:%d;"
          + " location /gw/ { proxy_pass http://127.0.0.1:%d/; } } }";

  @TempDir static Path folder;
  private static Container tomcat;

  @BeforeAll
  static void start() throws IOException {
    tomcat = new Container(Container.Kind.TOMCAT_9, folder);
  }

  @AfterAll
  static void stop() {
    tomcat.close();
  }

  private static War open() {
    return new War().parameter("mcp.allow-anonymous", "true");
  }

  @Test
  void aStreamWorksThroughAProxyThatAddsAPrefix() throws IOException {
    tomcat.deploy(
        "/shop", open().parameter("mcp.public-prefix", "/gw").servlet(ShopServlet.class, "/ai/*"));
    int port = Ports.free();
    Path config = folder.resolve("nginx.conf");
    Files.write(config, String.format(NGINX, port, tomcat.port).getBytes(UTF_8));
    Http proxy = Http.mcp(port);
    try (Child nginx =
            Child.start(Outside.program("nginx"), "-p", folder, "-c", config).awaitPort(port);
        HttpReply stream = proxy.at("/gw/shop/ai/sse").get()) {
      String posts = stream.nextEvent().get("data");
      assertThat(posts).startsWith("/gw/shop/ai/");
      proxy.at(posts).call("echo", "{\"text\":\"through\"}");
      assertThat(stream.text()).isEqualTo("through");
    }
  }

  @Test
  void theRequestsPrincipalAndRolesServeAsALogin() throws IOException {
    tomcat.deploy(
        "/sso", new War().filter(RealmFilter.class).servlet(SignedInServlet.class, "/mcp/*"));
    Http client = tomcat.at("/sso/mcp");
    assertThat(client.call("report", "{}").status()).isEqualTo(401);
    assertThat(client.header("X-User", "alice").call("report", "{}").text())
        .isEqualTo("alice alice");
    assertThat(client.header("X-User", "bob").call("report", "{}").text()).contains("denied");
  }

  @Test
  void aParameterTurnsItOff() throws IOException {
    tomcat.deploy(
        "/off", open().parameter("mcp.enabled", "false").servlet(ShopServlet.class, "/mcp/*"));
    assertThat(tomcat.at("/off/mcp").call("count", "{}").status()).isEqualTo(404);
  }

  @Test
  void aParameterMovesTheFilter() throws IOException {
    tomcat.deploy("/moved", open().parameter("mcp.path", "/ai/*").filter(ShopFilter.class));
    assertThat(tomcat.at("/moved/ai").call("count", "{}").text()).isEqualTo("1");
    assertThat(tomcat.at("/moved/mcp").get().status()).isEqualTo(404);
  }

  @Test
  void failingFastStopsTheApplication() throws IOException {
    tomcat.deploy("/strict", new War().parameter("mcp.fail-fast", "true").filter(ShopFilter.class));
    assertThat(tomcat.at("/strict/page.txt").get().status()).isEqualTo(404);
    tomcat.child.awaitOutput("MCP could not start");
  }
}
