package io.github.mcpgraft.safety;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlowClientTest {
  private final List<Socket> sockets = new ArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void hangUp() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void stallInMidBody(Http client, int connections) throws IOException {
    for (int i = 0; i < connections; i++) {
      Socket socket = client.header("Content-Length", "1000").open("POST");
      sockets.add(socket);
      socket.getOutputStream().write("{\"jsonrpc\":".getBytes(UTF_8));
    }
  }

  private Socket connect(Served served) throws IOException {
    Socket socket = new Socket("127.0.0.1", served.server.port());
    socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
    sockets.add(socket);
    return socket;
  }

  private static boolean isAnswered(Socket socket) {
    try {
      return socket.getInputStream().available() > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void callsGoOnWhileThreeHundredBodiesStallAndThoseTimeOut() throws IOException {
    try (Served served = new Served(server -> server.bodyTimeout(Duration.ofSeconds(3)))) {
      stallInMidBody(served.alice, 300);
      assertThat(Served.whoIs(served.alice)).isEqualTo("key:alice");
      assertThat(sockets).extracting(socket -> new HttpReply(socket).status()).containsOnly(408);
    }
  }

  @ParameterizedTest
  @CsvSource({"wrong, 16", Shop.ALICE_KEY + ", 80"})
  void stalledBodiesTakeOnlyAShareOfTomcatsThreads(String key, long share) throws Exception {
    ServletServerTransport servlet = new ServletServerTransport();
    try (Served served =
            new Served(new Shop(), servlet, server -> server.bodyTimeout(Wait.PATIENCE));
        HostApplication host = new HostApplication(folder, servlet)) {
      Http mcp = Http.to(host.url("/mcp"));
      stallInMidBody(mcp.header("X-API-Key", key), 300);
      Wait.until(
          "most to be refused",
          () -> sockets.stream().filter(SlowClientTest::isAnswered).count() >= 300 - share);
      assertThat(Http.to(host.url("/page")).get().body()).isEqualTo("the host's page");
      assertThat(threadsReading()).isBetween(1L, share);
      hangUp();
      Wait.until(
          "calls to work again",
          () -> mcp.header("X-API-Key", Shop.ALICE_KEY).call("whoAmI", "{}").status() == 200);
      assertThat(served.usage("whoAmI").calls()).isEqualTo(1);
    }
  }

  /** Whether we or Tomcat itself wait for the body. */
  private static long threadsReading() {
    return Thread.getAllStackTraces().values().stream()
        .map(Arrays::toString)
        .filter(stack -> stack.contains("IdentityInputFilter"))
        .count();
  }

  @Test
  void aConnectionThatSendsNoWholeHeadIsClosed() throws IOException {
    try (Served served =
        new Served(
            new Shop(),
            new HttpServerTransport(0).idleTimeout(Duration.ofSeconds(1)),
            server -> server)) {
      connect(served);
      connect(served).getOutputStream().write("POST /mcp HTTP/1.1\r\nHost: loc".getBytes(UTF_8));
      for (Socket socket : sockets) {
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    }
  }

  @Test
  void aReplyThatNobodyReadsIsCountedAndThenDropped() throws IOException {
    String large = String.join("", Collections.nCopies(16 << 20, "x"));
    try (Served served =
        new Served(
            new Shop(),
            new HttpServerTransport(0).idleTimeout(Duration.ofSeconds(3)),
            server ->
                server
                    .maxResultBytes(32 << 20)
                    .tool(
                        "large",
                        "{\"type\":\"object\"}",
                        (arguments, context) -> large,
                        t -> t.readOnly()))) {
      byte[] call = Rpc.call(1, "large", "{}").getBytes(UTF_8);
      sockets.add(served.alice.header("Content-Length", String.valueOf(call.length)).open("POST"));
      sockets.get(0).getOutputStream().write(call);
      Wait.until(
          "the reply to be held", () -> served.server.controls().memoryBytes() > large.length());
      Wait.until("the reply to be dropped", () -> served.server.controls().memoryBytes() == 0);
    }
  }

  @Test
  void connectionsPastTheCapGet503UntilOneCloses() throws IOException {
    try (Served served =
        new Served(new Shop(), new HttpServerTransport(0).maxConnections(2), server -> server)) {
      connect(served);
      connect(served);
      assertThat(new HttpReply(connect(served)).status()).isEqualTo(503);
      hangUp();
      Wait.until("calls to work again", () -> served.alice.call("whoAmI", "{}").status() == 200);
    }
  }

  @Test
  void theOfficialClientCallsOverTlsAndPlainHttpGetsNothing() {
    Certificates certificates = new Certificates(folder);
    try (Served served =
        new Served(
            new Shop(),
            new HttpServerTransport(0).tls(certificates.certificate, certificates.key),
            server -> server)) {
      Object job =
          JsonObject.builder()
              .value("url", served.alice.url().replace("http:", "https:"))
              .value("tool", "whoAmI")
              .object("arguments")
              .end()
              .object("headers")
              .value("X-API-Key", Shop.ALICE_KEY)
              .end()
              .done();
      Child client =
          certificates.node("../../../../support/clients/call.ts", 2).send(JsonWriter.string(job));
      assertThat(Rpc.text(Rpc.parse(client.finish()))).isEqualTo("key:alice");
      assertThatThrownBy(() -> Served.whoIs(served.alice));
      assertThat(served.usage("whoAmI").calls()).isEqualTo(1);
    }
  }
}
