package io.github.mcpgraft.neighbours;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One caller's arguments, replies and stored results take only its share of the memory. */
@EnabledOnOs(OS.LINUX)
class MemoryTest {
  @RegisterExtension static final Scenes SCENES = new Scenes(Tools.class);

  private static final int BODY = 4_000_000;
  private static final int IMAGE = 8 << 20;
  private static final String SERVED = "\"text\":\"took";

  /** An item whose class gives all the same hash code. */
  public static final class Tag {
    static final AtomicLong COMPARISONS = new AtomicLong();

    public int id;

    @Override
    public boolean equals(Object other) {
      COMPARISONS.incrementAndGet();
      return other instanceof Tag && ((Tag) other).id == id;
    }

    @Override
    public int hashCode() {
      return 1;
    }
  }

  /** An item that takes far more heap than its JSON suggests. */
  public static final class Sheet {
    private final long[] cells = new long[1000];

    public void setFirst(long first) {
      cells[0] = first;
    }
  }

  /** Tools that take and give much. */
  public static final class Tools implements Setup {
    private final byte[] image = new byte[IMAGE];

    @Override
    public void configure(McpServer.Builder server, Path folder) {
      server
          .rateLimit(1_000_000)
          .allowWrites("greedy", "quiet")
          .tools(this)
          .tool(
              "written",
              "{\"type\":\"object\",\"properties\":{\"items\":{\"type\":\"array\"}}}",
              (arguments, context) -> hold(arguments.size()),
              tool -> tool.readOnly())
          .configure("order", tool -> tool.runOnceWithin(Duration.ofMinutes(10)));
    }

    /** Stays a moment, so that calls which arrive together hold their arguments together. */
    private static String hold(int items) throws InterruptedException {
      Thread.sleep(200);
      return "took " + items;
    }

    @Tool(description = "Takes texts", readOnly = true)
    public String texts(@ToolParam(name = "items") List<String> items) throws Exception {
      return hold(items.size()) + " of " + items.size();
    }

    @Tool(description = "Takes maps", readOnly = true)
    public String maps(@ToolParam(name = "items") List<Map<String, Object>> items)
        throws Exception {
      return hold(items.size()) + " of " + items.size();
    }

    @Tool(description = "Takes sheets", readOnly = true)
    public String sheets(@ToolParam(name = "items") List<Sheet> items) throws Exception {
      return hold(items.size()) + " of " + items.size();
    }

    @Tool(description = "Takes a set", readOnly = true)
    public String tags(@ToolParam(name = "items") Set<Tag> items) {
      return "took " + items.size();
    }

    @Tool(description = "Counts calls of equals since it was last asked", readOnly = true)
    public long comparisons() {
      return Tag.COMPARISONS.getAndSet(0);
    }

    @Tool(description = "Gives an image", readOnly = true)
    public Content image(McpContext context) {
      context.progress(1, 2, "drawing");
      return Content.image(image, "image/png");
    }

    @Tool(description = "Gives an image once a file exists", readOnly = true)
    public Content imageAfter(@ToolParam(name = "file") String file) throws InterruptedException {
      while (!Files.exists(Paths.get(file))) {
        Thread.sleep(20);
      }
      return Content.image(image, "image/png");
    }

    @Tool(description = "Never ends", readOnly = true)
    public Stream<Integer> endless() {
      return Stream.of(1).flatMap(first -> Stream.iterate(first, last -> last + 1));
    }

    @Tool(description = "Gives a long receipt", writes = true)
    public String order(@ToolParam(name = "id") int id) {
      return "took " + String.join("", Collections.nCopies(9_900, "0123456789"));
    }
  }

  private static String items(String item, int bytes) {
    return "{\"items\":["
        + String.join(",", Collections.nCopies(bytes / (item.length() + 1), item))
        + "]}";
  }

  /** Eight calls at once, each of which is served or told what to do. Gives how many ran. */
  private static int flood(Scene scene, String name, String tool, String arguments) {
    byte[] call = Rpc.call(1, tool, arguments).getBytes(UTF_8);
    AtomicInteger served = new AtomicInteger();
    scene.endureRepeated(
        name,
        () -> {
          for (String reply : Crowd.atOnce(8, () -> scene.greedy.send("POST", call))) {
            if (reply.contains(SERVED)) {
              served.incrementAndGet();
            } else {
              assertThat(reply).containsPattern("maxMemoryBytes.*(Try again|Send fewer)");
            }
          }
        });
    awaitAllBack(scene);
    return served.get();
  }

  private static void awaitAllBack(Scene scene) {
    Wait.until("the memory to come back", () -> scene.memory() == 0);
  }

  @ParameterizedTest
  @EnumSource
  void objectsForAHandWrittenSchema(Mount mount) {
    Scene scene = SCENES.on(mount);
    assertThat(flood(scene, "4 MB of objects, written", "written", items("{\"a\":0}", BODY)))
        .isZero();
    assertThat(flood(scene, "0.4 MB of objects, written", "written", items("{\"a\":0}", BODY / 10)))
        .isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void listsThatBindToMuchHeap(Mount mount) {
    Scene scene = SCENES.on(mount);
    String texts = items("\"a\"", BODY);
    flood(scene, "4 MB of texts", "texts", texts);
    assertThat(scene.greedy.call("texts", texts).text()).as("one alone").startsWith("took 1000000");
    flood(scene, "1 MB of maps", "maps", items("{\"a\":0}", BODY / 4));
  }

  @ParameterizedTest
  @EnumSource
  void itemsThatAllocateAsTheyAreMade(Mount mount) {
    Scene scene = SCENES.on(mount);
    assertThat(flood(scene, "800 MB of sheets", "sheets", items("{}", 300_000))).isZero();
    assertThat(scene.greedy.call("sheets", items("{}", 15_000)).text()).startsWith("took 5000");
  }

  @ParameterizedTest
  @EnumSource
  void aStreamThatNeverEnds(Mount mount) {
    Scene scene = SCENES.on(mount);
    scene.endureRepeated(
        "endless flatMap",
        () -> assertThat(scene.greedy.call("endless", "{}").text()).contains("1,2,3"));
  }

  @ParameterizedTest
  @EnumSource
  void aSetWhoseItemsShareAHashCode(Mount mount) {
    Scene scene = SCENES.on(mount);
    int count = 26_000;
    String tags =
        IntStream.range(0, count)
            .mapToObj(id -> "{\"id\":" + id + "}")
            .collect(Collectors.joining(",", "{\"items\":[", "]}"));
    scene.endureRepeated(
        "equal hash codes",
        () -> {
          assertThat(scene.greedy.call("tags", tags).body()).contains("\"isError\":true", "hash");
          long comparisons = Long.parseLong(scene.greedy.call("comparisons", "{}").text());
          assertThat(comparisons).isLessThan((long) count * count / 50);
        });
  }

  @ParameterizedTest
  @EnumSource
  void imagesThatNobodyReads(Mount mount) {
    Scene scene = SCENES.on(mount);
    String streamed =
        Rpc.request(1, "tools/call", "{\"name\":\"image\",\"_meta\":{\"progressToken\":1}}");
    for (String call : new String[] {streamed, Rpc.call(1, "image", "{}")}) {
      try (Crowd crowd = new Crowd()) {
        scene.endure(
            call.equals(streamed) ? "100 unread images, streamed" : "100 unread images",
            () -> {
              crowd.post(100, scene.greedy, call);
              Wait.until(
                  "the calls to end",
                  () -> scene.memory() > IMAGE && scene.ask("running").equals("0"));
            });
        Http reader = scene.quiet.header("Accept", "application/json");
        assertThat(reader.call("image", "{}").body().length()).isGreaterThan(IMAGE);
      }
      awaitAllBack(scene);
    }
  }

  @Test
  void idleWorkersKeepNoneOfTheirReplies(@TempDir Path folder) throws IOException {
    Scene scene = SCENES.on(Mount.LISTENER);
    // Each call is the last of its worker, and all the replies together would fill the heap.
    int calls = 22;
    List<CompletableFuture<Integer>> lengths = new ArrayList<>();
    for (int i = 0; i < calls; i++) {
      String arguments = "{\"file\":\"" + folder.resolve("turn" + i) + "\"}";
      lengths.add(
          CompletableFuture.supplyAsync(
              () -> scene.greedy.call("imageAfter", arguments).body().length(),
              task -> new Thread(task).start()));
    }
    Wait.until("every call to wait", () -> scene.ask("running").equals(Integer.toString(calls)));
    for (int i = 0; i < calls; i++) {
      Files.createFile(folder.resolve("turn" + i));
      assertThat(lengths.get(i).join()).as("reply %d", i).isGreaterThan(IMAGE);
    }
    awaitAllBack(scene);
  }

  @ParameterizedTest
  @EnumSource
  void resultsThatAreKeptForRetries(Mount mount, @TempDir Path folder) {
    int orders = Scene.SECONDS > 0 ? 1000 : 260;
    try (Scene scene = new Scene(mount, folder, Tools.class)) {
      scene.endure(
          orders + " kept results",
          () -> {
            for (int id = 1; id <= orders; id++) {
              assertThat(order(scene.greedy, id)).contains(SERVED);
            }
          });
      assertThat(order(scene.greedy, 1)).contains("The first one's result");
      Wait.until("the last to end", () -> order(scene.greedy, orders).contains("was not kept"));
      assertThat(order(scene.quiet, 1)).contains(SERVED);
      Wait.until("a kept result", () -> order(scene.quiet, 1).contains("The first one's result"));
    }
  }

  private static String order(Http caller, int id) {
    return caller.call("order", "{\"id\":" + id + "}").body();
  }
}
