package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.support.Wait;
import java.util.Collections;
import java.util.ListResourceBundle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.logging.LogRecord;
import javax.validation.Valid;
import javax.validation.Validation;
import javax.validation.ValidatorFactory;
import javax.validation.constraints.AssertTrue;
import org.hibernate.validator.messageinterpolation.ResourceBundleMessageInterpolator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What single settings change, seen from a client. */
class SettingsTest extends Served {
  private static final String OBJECT = "{\"type\":\"object\"}";

  public static class Reply {
    public int code = 500;
    public String msg = "The depot is closed.";
    public String data;
  }

  public static class Offers {
    @McpResource(uri = "depot://state")
    public Reply state() {
      return new Reply();
    }

    @McpPrompt
    public CompletionStage<Reply> briefing() {
      return CompletableFuture.completedFuture(new Reply());
    }
  }

  public static class Booking {
    public int nights;

    @AssertTrue(message = "{stay.short}")
    boolean isShort() {
      return nights < 10;
    }
  }

  public static class Hotel {
    public int book(@Valid Booking booking) {
      return booking.nights;
    }
  }

  @Test
  void aResourceOrPromptMustDeclareItsEnvelopeToo() {
    assertThat(problems(b -> b.resources(new Offers())))
        .contains("2 problems", "state (", "briefing (", "looks like an envelope");

    serve(
        b ->
            b.resources(new Offers())
                .envelope(Reply.class, e -> e.okWhen("code", 200).message("msg").data("data")));
    assertThat(
            client.request("resources/read", "{\"uri\":\"depot://state\"}").get("error").toString())
        .contains("The depot is closed.");
  }

  @ParameterizedTest
  @CsvSource({"40, '', false", "41, '', true", "5, .get, true"})
  void aNameThatSomeClientsRejectIsServedWithAWarning(int length, String suffix, boolean warned) {
    String name = String.join("", Collections.nCopies(length, "a")) + suffix;
    serve(b -> b.tool(name, OBJECT, (arguments, context) -> "ran", t -> t.description("Runs")));

    assertThat(call(name, "{}")).isEqualTo("ran");
    assertThat(
            log.stream()
                .map(LogRecord::getMessage)
                .filter(line -> line.contains("Some clients will reject the tool name " + name)))
        .hasSize(warned ? 1 : 0);
  }

  @Test
  void closedWorldTurnsTheHintOff() {
    serve("", "length", t -> {});
    assertThat(listed("it").at("/annotations/openWorldHint").asBoolean(true)).isTrue();
    serve("", "length", ToolBuilder::closedWorld);
    assertThat(listed("it").at("/annotations/openWorldHint").toString()).isEqualTo("false");
  }

  @Test
  void theTeamsValidatorTakesThePlaceOfTheDefault() {
    try (ValidatorFactory factory =
        Validation.byDefaultProvider()
            .configure()
            .messageInterpolator(
                new ResourceBundleMessageInterpolator(
                    locale ->
                        new ListResourceBundle() {
                          @Override
                          protected Object[][] getContents() {
                            return new Object[][] {{"stay.short", "at most 9 nights"}};
                          }
                        }))
            .buildValidatorFactory()) {
      serve(b -> b.validator(factory.getValidator()).readOnlyTools(new Hotel(), "book"));

      assertThat(call("book", "{'booking':{'nights':9}}")).isEqualTo("9");
      assertThat(failure("book", "{'booking':{'nights':10}}")).endsWith("at most 9 nights");
    }
  }

  @Test
  void aCallPastMaxRequestThreadsIsRefusedUntilOneIsFree() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    CompletableFuture<String> release = new CompletableFuture<>();
    serve(
        b ->
            b.maxRequestThreads(1)
                .readOnlyTools("four", "length")
                .tool(
                    "hold",
                    OBJECT,
                    (arguments, context) -> {
                      started.countDown();
                      return release.get();
                    },
                    t -> {}));
    CompletableFuture<String> held = CompletableFuture.supplyAsync(() -> call("hold", "{}"));
    try {
      Wait.until("the call to start", () -> started.getCount() == 0);
      assertThat(client.request("tools/call", "{\"name\":\"length\"}").toString()).contains("busy");
    } finally {
      release.complete("released");
    }
    assertThat(held.get()).isEqualTo("released");
    assertThat(call("length", "{}")).isEqualTo("4");
  }
}
