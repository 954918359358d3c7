package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.Usage;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReloadTest extends ToolFileFixture {
  private static final String FIND = "  find: {bean: library, method: find, read-only: true}";
  private static final String LEND =
      "  lend: {bean: library, method: lend, writes: true, all-inputs: true}";

  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
  }

  private List<Object> names() {
    return as("alice").listTools().stream().map(tool -> tool.get("name")).collect(toList());
  }

  @Test
  void aBadFileChangesNothingAndAMendedOneTakesEffectWhole() throws Exception {
    serve(KEYS, "tools:", FIND);
    String surface = server.surface();
    String keys = "api-key: {alice: sample-key-of-alice, carol: sample-key-of-carol}";
    String hide = "hide: {Object: [shelf]}";
    assertThat(reload(keys, hide, "tools:", FIND, LEND))
        .contains(
            "last good one stays", ":6: lend: it writes, but nobody may call it", "allow-writes");
    assertThat(reload(keys, "tools: {")).contains("not reloaded", "not YAML");
    Files.delete(folder.resolve("mcp.yaml"));
    assertThat(awaitLog("not reloaded")).contains("no such file");
    assertThat(server.surface()).isEqualTo(surface);
    assertThat(as("bobby").call("find", "{\"id\":1}").text()).contains("B2");

    assertThat(reload(keys, hide, "allow-writes: [carol]", "tools:", FIND, LEND))
        .contains("gives 2 tools");
    assertThat(as("carol").call("lend", "{\"book\":{\"id\":1},\"to\":\"x\"}").text())
        .isEqualTo("Emma to x");
    assertThat(as("carol").call("find", "{\"id\":1}").text()).contains("Emma").doesNotContain("B2");
    assertThat(names()).containsExactly("find");
    assertThatThrownBy(as("bobby")::listTools).hasMessageContaining("not valid");
    assertThat(server.surface()).contains("key carol", "tool lend").doesNotContain("key bob");
  }

  @Test
  void whatTheCodeSaysOutlivesAReload() throws Exception {
    serve(
        builder()
            .apiKey("carol", "sample-key-of-carol")
            .hide(Library.Book.class, "phone")
            .configure("find", tool -> tool.allowIf(caller -> !caller.name().equals("bob")))
            .toolFile(write("tools:", FIND)));
    reload(KEYS, "hide: {Object: [shelf]}", "tools:", FIND.replace("}", ", title: New}"));
    assertThat(as("bobby").listTools()).isEmpty();
    assertThat(as("carol").call("find", "{\"id\":1}").text())
        .contains("Emma")
        .doesNotContain("138", "B2");
  }

  @Test
  void aSettingThatNeedsARestartSaysSoAndUnchangedToolsKeepTheirCounts() throws Exception {
    serve(KEYS, "console: true", "tools:", FIND);
    as("alice").call("find", "{\"id\":1}");
    reload(
        KEYS,
        "timeout: 5s",
        "read-only-mode: true",
        "tools:",
        FIND.replace("find:", "other:"),
        FIND);
    assertThat(awaitLog("restart"))
        .contains("2 settings", ": console was removed", ":3: timeout has changed");
    assertThat(names()).containsExactly("find", "other");
    assertThat(server.controls().isReadOnly()).isTrue();
    assertThat(server.controls().usage()).extracting(Usage::calls).containsExactly(1L, 0L);
  }

  @Test
  void aQueuedCallSurvivesItsToolBeingReplacedTwice() throws Exception {
    String slow =
        "  slow: {bean: library, method: slow, read-only: true, max-concurrent: 1, title: A}";
    serve(KEYS, "tools:", slow);
    Future<String> running = threads.submit(() -> as("alice").call("slow", "{}").text());
    library.entered.await();
    Future<String> queued = threads.submit(() -> as("bobby").call("slow", "{}").text());
    while (!queued.isDone() && server.controls().usage().get(0).queued() == 0) {
      Thread.yield();
    }
    reload(KEYS, "tools:", slow.replace("A}", "B}"));
    reload(KEYS, "tools:", slow.replace("A}", "C}"));
    library.released.countDown();
    assertThat(Arrays.asList(running.get(), queued.get())).containsOnly("done");
  }

  @Test
  void aThousandToolsReloadWithNoFailedCallAndNoMixedList() throws Exception {
    Function<String, String[]> file =
        title ->
            Stream.concat(
                    Stream.of(KEYS, "rate-limit: 1000000", "tools:"),
                    IntStream.range(0, 1000)
                        .mapToObj(
                            i ->
                                FIND.replace("find:", "t" + i + ":")
                                    .replace("}", ", description: " + title + "}")))
                .toArray(String[]::new);
    serve(file.apply("A"));
    AtomicBoolean over = new AtomicBoolean();
    Future<?> calls =
        threads.submit(
            () -> {
              for (Random random = new Random(20); !over.get(); ) {
                assertThat(as("alice").call("t" + random.nextInt(1000), "{\"id\":1}").text())
                    .contains("Emma");
              }
            });
    Future<?> lists =
        threads.submit(
            () -> {
              while (!over.get()) {
                List<Map<String, Object>> tools = as("bobby").listTools();
                assertThat(tools.size()).isEqualTo(1000);
                assertThat(tools.stream().map(tool -> tool.get("description")).distinct().count())
                    .isOne();
              }
            });
    for (String title : new String[] {"B", "C"}) {
      assertThat(reload(file.apply(title))).contains("gives 1000 tools");
    }
    over.set(true);
    calls.get();
    lists.get();
    assertThat(as("alice").listTools().get(999))
        .containsEntry("name", "t999")
        .containsEntry("description", "C");
  }
}
