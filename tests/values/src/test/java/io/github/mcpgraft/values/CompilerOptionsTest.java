package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Wait;
import io.github.mcpgraft.testing.InProcessClient;
import java.lang.ref.WeakReference;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hosts that were compiled in other ways, or run on a newer JDK. */
class CompilerOptionsTest extends Served {
  private static final String FINDER =
      "public class Finder { public String find(long id, double weight, String name) { return id + name; } }";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-parameters"})
  void eitherOptionGivesRealNames(String option) throws Exception {
    Object finder = Compiled.load(directory, "Finder", FINDER, option).newInstance();
    serve(b -> b.readOnlyTools(finder, "find"));

    assertThat(call("find", "{'id':1,'weight':2,'name':'a'}")).isEqualTo("1a");
  }

  @Test
  void withNeitherNoNameIsMadeUp() throws Exception {
    Object finder = Compiled.load(directory, "Finder", FINDER, "-g:none").newInstance();

    assertThat(problems(b -> b.readOnlyTools(finder, "find")))
        .contains("parameter String #3 has no name that can be recovered.")
        .doesNotContain("arg0");
  }

  @Test
  void aClassFileFromAFutureJdkIsRead() throws Exception {
    Object finder = Compiled.load(directory, "Finder", FINDER, "-g").newInstance();
    byte[] file = Files.readAllBytes(directory.resolve("Finder.class"));
    file[7] = 120;
    Files.write(directory.resolve("Finder.class"), file);
    serve(b -> b.readOnlyTools(finder, "find"));

    assertThat(names("find", "")).containsExactly("id", "weight", "name");
  }

  @Test
  void aClosedServerKeepsNoClassOfTheHost() throws Exception {
    WeakReference<ClassLoader> loader = usedAndClosed();

    Wait.until(
        "the host's class loader is collected",
        () -> {
          System.gc();
          return loader.get() == null;
        });
  }

  private WeakReference<ClassLoader> usedAndClosed() throws Exception {
    String source =
        "public class Shop { public static class Item { private int qty; public Item next;"
            + " public int getQty() { return qty; } public void setQty(int qty) { this.qty = qty; } }"
            + " public Item echo(Item item) { return item; } }";
    Class<?> shop = Compiled.load(directory, "Shop", source, "-g");
    InProcessClient own = new InProcessClient();
    try (McpServer server =
        McpServer.sync(own)
            .allowAnonymous()
            .rateLimit(1_000_000)
            .readOnlyTools(shop.newInstance(), "echo")
            .register()) {
      server.start();
      for (int i = 0; i < 300; i++) {
        assertThat(own.call("echo", "{\"item\":{\"qty\":1,\"next\":{}}}").isError()).isFalse();
      }
    }
    ((URLClassLoader) shop.getClassLoader()).close();
    return new WeakReference<>(shop.getClassLoader());
  }

  @Test
  void recordsWorkOnANewerJdkWithNoWarning() {
    try (Child child = Jvm.main(Records.class, directory).modernJdk().start()) {
      assertThat(child.finish())
          .contains(
              "{\"sku\":\"a\",\"lines\":[{\"qty\":2,\"isGift\":true}],\"tags\":{\"x\":[1]}}",
              "qty must be positive");
      assertThat(child.stderr()).doesNotContain("reflective");
    }
  }

  /** Runs on a JDK that has records. */
  static final class Records {
    public static void main(String[] arguments) throws Exception {
      String source =
          "import java.util.*; public class Shop {"
              + " record Line(int qty, boolean isGift) { Line { if (qty < 1) throw new IllegalArgumentException(\"qty must be positive\"); } }"
              + " record Order<T>(String sku, String password, List<T> lines, Object tags) { Order(String sku) { this(sku, null, null, null); } }"
              + " public Order<Line> echo(Order<Line> order) {"
              + " return new Order<>(order.sku(), order.password(), List.copyOf(order.lines()), Map.of(\"x\", Set.of(1))); } }";
      Object shop =
          Compiled.load(Paths.get(arguments[0]), "Shop", source, "-g")
              .getConstructor()
              .newInstance();
      InProcessClient client = new InProcessClient();
      try (McpServer server =
          McpServer.sync(client).allowAnonymous().readOnlyTools(shop, "echo").register()) {
        server.start();
        for (int qty : new int[] {2, 0}) {
          String order =
              "{\"order\":{\"sku\":\"a\",\"password\":\"p\",\"lines\":[{\"qty\":"
                  + qty
                  + ",\"isGift\":true}]}}";
          System.out.println(client.call("echo", order).text());
        }
      }
    }
  }
}
