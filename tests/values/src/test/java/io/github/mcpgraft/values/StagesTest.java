package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.SettableFuture;
import io.github.mcpgraft.JsonRpcException;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.support.Wait;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.concurrent.SettableListenableFuture;
import org.springframework.web.context.request.async.DeferredResult;

/** Results that come late, or never. */
class StagesTest extends Served {
  private static final String OBJECT = "{\"type\":\"object\"}";

  private static Object pending(String kind) {
    switch (kind) {
      case "spring":
        return new SettableListenableFuture<>();
      case "guava":
        return SettableFuture.create();
      case "deferred":
        return new DeferredResult<>();
      case "nested":
        return CompletableFuture.completedFuture(new CompletableFuture<>());
      default:
        return new CompletableFuture<>();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stage", "nested", "spring", "guava", "deferred"})
  void aResultThatNeverComesGivesItsPermitBack(String kind) {
    serve(
        b ->
            b.timeout(Duration.ofMillis(300))
                .tool(
                    "it",
                    OBJECT,
                    (arguments, context) -> arguments.isEmpty() ? "free" : pending(kind),
                    t -> t.maxConcurrent(1)));

    assertThat(failure("it", "{'never':true}")).contains("did not finish within");
    Wait.until("the tool is free again", () -> client.call("it", "{}").text().equals("free"));
  }

  @Test
  void aWriteThatOutlastsItsDeadlineIsNeitherStoppedNorRepeated() throws InterruptedException {
    CompletableFuture<String> write = new CompletableFuture<>();
    AtomicInteger runs = new AtomicInteger();
    serve(
        b ->
            b.tool(
                "it",
                OBJECT,
                (arguments, context) -> {
                  runs.incrementAndGet();
                  return write;
                },
                t ->
                    t.writes()
                        .timeout(Duration.ofMillis(300))
                        .runOnceWithin(Duration.ofMillis(50))));

    assertThat(failure("it", "{}")).contains("may still make it");
    Thread.sleep(1000);
    assertThat(failure("it", "{}")).contains("may still be running");
    assertThat(runs).hasValue(1);
    assertThat(write).isNotDone();
    write.complete("saved");
    Wait.until("the window has passed", () -> client.call("it", "{}").text().equals("saved"));

    stop();
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .doesNotContain("mcp-graft-stages");
  }

  @ParameterizedTest
  @ValueSource(strings = {"denies", "protocol", "skips"})
  void aHookThatRefusesAfterTheMethodRanDoesNotSayThatItDidNot(String manner) {
    AtomicInteger entries = new AtomicInteger();
    serveValue(
        CompletableFuture.completedFuture("saved"),
        b ->
            b.aroundCall(
                call -> {
                  if (entries.incrementAndGet() == 1) {
                    call.proceed();
                  } else if (manner.equals("denies")) {
                    throw new ToolException("Denied, so not run.");
                  } else if (manner.equals("protocol")) {
                    throw new JsonRpcException(-32001, "Denied, so not run.");
                  }
                }));

    assertThat(failure("it", "{}")).startsWith("The method ran, but").doesNotContain("Denied");
    assertThat(log).anyMatch(record -> record.getThrown() != null);
  }

  @Test
  void aHookThatRefusesBeforeTheMethodIsQuoted() {
    serveValue(
        CompletableFuture.completedFuture("saved"),
        b ->
            b.aroundCall(
                call -> {
                  throw new ToolException("Denied, so not run.");
                }));

    assertThat(failure("it", "{}")).isEqualTo("Denied, so not run.");
  }
}
