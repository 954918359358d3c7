package io.github.mcpgraft.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.faults.Site.Door;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Wait;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;
import org.apache.catalina.LifecycleException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants a panic at each stage of a crossing; {@code rust/bridge/src/faults.rs} names them. */
class PanicTest {
  private static final Logger LOG = Logger.getLogger("mcpgraft");
  private static final Queue<String> LOGGED = new ConcurrentLinkedQueue<>();
  private static Site site;

  @BeforeAll
  static void start() throws LifecycleException {
    // Keeps each message, and prints none.
    LOG.setFilter(record -> !LOGGED.add(record.getMessage()));
    site = new Site(Site.folder());
  }

  @AfterAll
  static void stop() throws LifecycleException {
    site.close();
    LOG.setFilter(null);
  }

  @ParameterizedTest
  @CsvSource({
    "LISTENER, echo, HandingOut",
    "LISTENER, echo, Answering Job",
    "LISTENER, echo, Reading Next",
    "LISTENER, echo, Finishing",
    "LISTENER, echoStreamed, Reading Next",
    "LISTENER, echoStreamed, Finishing",
    "SERVLET, echo, Reading Begin",
    "SERVLET, echo, Answering ReadBody",
    "SERVLET, echo, Reading Body",
    "SERVLET, echo, HandingOut",
    "SERVLET, echo, Answering Job",
    "SERVLET, echo, Reading Next",
    "SERVLET, echo, Finishing",
    "SERVLET, echo, Answering Respond",
    "SERVLET, echoStreamed, Answering Begin",
    "SERVLET, echoStreamed, Answering Write",
    "SERVLET, echoStreamed, Reading Next",
    "LISTENER, echoLater, Reading Finish",
    "SERVLET, echoLater, Reading Finish",
  })
  void theCallerHearsOfTheFailureAndTheServerGoesOn(Door door, String tool, String place) {
    JsonObject outcome = callWithPanic(door, tool, place);
    assertThat(Calls.isFailure(outcome)).as("%s", outcome).isTrue();
    // A deadline would answer too, a minute late.
    assertThat(outcome.toString()).doesNotContain("planted", "did not finish");
  }

  @ParameterizedTest
  @CsvSource({
    "LISTENER, echoStreamed, Reading Query",
    "LISTENER, echoLater, Answering HostTask",
    "SERVLET, echoLater, Answering HostTask",
    "SERVLET, echoLater, Answering Pump",
  })
  void workThatAPanicDroppedIsTakenUpAgain(Door door, String tool, String place) {
    assertThat(callWithPanic(door, tool, place).toString()).contains("hello");
  }

  /** The request thread and a pumping worker both hear of these, in either order. */
  @ParameterizedTest
  @ValueSource(strings = {"HandingOut", "Answering Job", "Reading Next"})
  void aFailureInAContainerIsWrittenOnce(String place) {
    for (int round = 0; round < 200; round++) {
      assertThat(Calls.isFailure(callWithPanic(Door.SERVLET, "echo", place))).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Reading Open", "Reading Command"})
  void aPanicWhileRegisteringIsAnException(String place) {
    plant(place);
    assertThatIllegalStateException()
        .isThrownBy(() -> Site.serve(new HttpServerTransport(0)))
        .withMessageContaining("The native engine failed");
    awaitLogged(place);
  }

  private static JsonObject callWithPanic(Door door, String tool, String place) {
    Http server = Http.mcp(site.port(door));
    plant(place);
    JsonObject outcome =
        Calls.outcome(server.post(Calls.withProgress(1, tool, Calls.text("hello"))));
    awaitLogged(place);
    Calls.assertServes(server);
    return outcome;
  }

  private static void plant(String place) {
    LOGGED.clear();
    Channel.ask(Request.COMMAND, 0, 0, place.getBytes(UTF_8));
  }

  private static void awaitLogged(String place) {
    Wait.until("the panic in the log", () -> LOGGED.toString().contains("planted at " + place));
  }
}
