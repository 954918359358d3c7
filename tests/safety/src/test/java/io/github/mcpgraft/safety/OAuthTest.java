package io.github.mcpgraft.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Logged;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A real authorization server, and ours behind a TLS proxy at /shop/mcp, both under a private
 * authority.
 */
class OAuthTest {
  private static Certificates certificates;
  private static Child neighbours;
  private static Served served;
  private static String issuer;
  private static String publicUrl;

  @BeforeAll
  static void start(@TempDir Path folder) {
    certificates = new Certificates(folder);
    int port = Ports.free();
    neighbours =
        certificates.node("issuer-and-proxy.ts", certificates.certificate, certificates.key, port);
    issuer = neighbours.awaitOutput("issuer (\\S+)");
    publicUrl = neighbours.awaitOutput("proxy (\\S+)") + "/shop/mcp";
    Shop shop = new Shop();
    served =
        new Served(
            shop,
            new HttpServerTransport(port),
            server ->
                server
                    .publicUrl(publicUrl)
                    .oauth(issuer)
                    .oauthTrust(certificates.authority)
                    .oauthSignInScopes("orders:read")
                    .configure("whoAmI", t -> t.scopes("orders:read"))
                    .tool("close", shop, "close", t -> t.writes().scopes("orders:write")));
  }

  @AfterAll
  static void stop() {
    if (served != null) {
      served.close();
    }
    if (neighbours != null) {
      neighbours.close();
    }
  }

  private static JsonObject signIn(String user, String tool, String arguments) {
    return Rpc.parse(certificates.node("sign-in.ts", publicUrl, user, tool, arguments).finish());
  }

  private static Http holding(JsonObject report) {
    return served.stranger.header("Authorization", "Bearer " + report.getString("token"));
  }

  @Test
  void theOfficialClientSignsInAndItsSessionIsItsUsersAlone() {
    JsonObject first = signIn("carol", "whoAmI", "{}");
    assertThat(Rpc.text(first)).isEqualTo("oauth:carol");
    assertThat(first.getArray("signIns")).containsExactly("orders:read");

    String session = holding(first).post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
    JsonObject fresh = signIn("carol", "attribute", "{\"name\":\"jti\"}");
    assertThat(
            holding(fresh)
                .header("Mcp-Session-Id", session)
                .call("attribute", "{\"name\":\"jti\"}")
                .text())
        .isEqualTo(Rpc.text(fresh))
        .isNotEqualTo(holding(first).call("attribute", "{\"name\":\"jti\"}").text());
    Http other = holding(signIn("dan", "whoAmI", "{}")).header("Mcp-Session-Id", session);
    assertThat(other.call("whoAmI", "{}").status()).isBetween(400, 404);
    assertThat(
            served
                .stranger
                .at("/mcp?api_key=" + first.getString("token"))
                .call("whoAmI", "{}")
                .status())
        .isEqualTo(401);
  }

  @Test
  void theOfficialClientStepsUpForAToolThatNeedsAnotherScope() {
    JsonObject report = signIn("carol", "close", "{\"orderNo\":\"7\"}");
    assertThat(report.getArray("signIns"))
        .containsExactly("orders:read", "orders:read orders:write");
    assertThat(Rpc.text(report)).isEqualTo("closed 7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/shop/sse", "/shop/mcp/sse"})
  void theOfficialClientSignsInOverHttpSse(String path) {
    String url = publicUrl.replace("/shop/mcp", path);
    JsonObject report =
        Rpc.parse(certificates.node("sign-in.ts", url, "carol", "whoAmI", "{}").finish());
    assertThat(Rpc.text(report)).isEqualTo("oauth:carol");
    assertThat(holding(report).call("whoAmI", "{}").status()).isEqualTo(401);
  }

  @Test
  void theIssuersIdTokenIsRefusedEvenWhereItsAudienceFits() {
    String idToken =
        Rpc.parse(
                certificates
                    .node("sign-in.ts", publicUrl, "carol", "whoAmI", "{}", "openid")
                    .finish())
            .getString("idToken");
    try (Served sharingTheClientsId =
        new Served(
            server ->
                server
                    .publicUrl(publicUrl)
                    .oauth(issuer)
                    .oauthTrust(certificates.authority)
                    .oauthAudience("suite"))) {
      HttpReply reply =
          sharingTheClientsId
              .stranger
              .header("Authorization", "Bearer " + idToken)
              .call("whoAmI", "{}");
      assertThat(reply.status()).isEqualTo(401);
      assertThat(reply.body()).contains("an ID token");
    }
  }

  @Test
  void theChallengeAndTheMetadataNameThePublicUrlAndKeysStillWork() {
    HttpReply challenge = served.stranger.call("whoAmI", "{}");
    assertThat(challenge.status()).isEqualTo(401);
    assertThat(challenge.header("WWW-Authenticate"))
        .contains("resource_metadata=\"" + publicUrl + "/.well-known/oauth-protected-resource\"");
    assertThat(
            served
                .stranger
                .at("/mcp/.well-known/oauth-protected-resource")
                .get()
                .json()
                .getString("resource"))
        .isEqualTo(publicUrl);
    assertThat(Served.names(served.alice, "tools")).contains("hold");
  }

  @Test
  void anIssuerWhoseCertificateIsNotTrustedAdmitsNobody() {
    String token = signIn("carol", "whoAmI", "{}").getString("token");
    try (Logged log = new Logged("ROOT");
        Served wary = new Served(server -> server.publicUrl(publicUrl).oauth(issuer))) {
      assertThat(
              wary.stranger
                  .header("Authorization", "Bearer " + token)
                  .call("whoAmI", "{}")
                  .status())
          .isEqualTo(503);
      log.await("certificate");
    }
  }

  @Test
  void anotherClaimCanNameTheCaller() {
    JsonObject report = signIn("carol", "attribute", "{\"name\":\"jti\"}");
    try (Served byClaim =
        new Served(
            server ->
                server
                    .publicUrl(publicUrl)
                    .oauth(issuer)
                    .oauthTrust(certificates.authority)
                    .oauthNameClaim("jti"))) {
      assertThat(
              Served.whoIs(
                  byClaim.stranger.header("Authorization", "Bearer " + report.getString("token"))))
          .isEqualTo("oauth:" + Rpc.text(report));
    }
  }
}
