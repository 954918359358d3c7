package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Repacked;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.security.core.Authentication;

/** Scans a Boot jar whose services are in a module of their own. */
class ScanTest {
  @TempDir static Path folder;
  private static Path bootJar;
  private static Command scan;

  @BeforeAll
  static void scanTheShop() throws IOException {
    bootJar =
        new Archive()
            .addClasses("BOOT-INF/classes/", "shop/(web/|ShopApplication).*")
            .add(
                "BOOT-INF/lib/shop-core.jar",
                new Archive().addClasses("", "shop/(service|model)/.*").bytes())
            .addLibraryOf("BOOT-INF/lib/", Authentication.class)
            .writeTo(folder.resolve("shop.jar"));
    scan =
        Command.run(
            "scan",
            bootJar,
            "--include",
            "shop",
            "--sources",
            Outside.file("tests/adoption/src/test/java"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "shop_orders            | true  | endpoint: GET /shop/orders",
        "shop_orders            | true  | inputs: [receiver, pageSize]",
        "shop_largest           | true  | read-only: true",
        "shop_overview          | false | reaches CounterMapper.updateCounter",
        "order_count_for_report | false | it SKIPS Spring Security's URL rules",
        "order_update           | false | writes: true",
        "order_delete           | false | destructive: true"
      })
  void eachCandidateIsJudged(String name, boolean on, String finding) {
    assertThat(scan.entryOf(name))
        .contains(finding)
        .matches(entry -> entry.contains("enabled: false") != on);
  }

  @Test
  void nothingOfTheApplicationRunsAndNoServiceBehindAnEndpointIsDrafted() {
    assertThat(scan.exitCode).isZero();
    assertThat(scan.err).contains("4 endpoints").doesNotContain("is initialised");
    assertThat(scan.out).doesNotContain("method: findLargest");
  }

  @Test
  void theDraftServesARealClientWithNoEdit(@TempDir Path project) throws IOException {
    assertThat(Command.run("scan", bootJar, "--out", project).exitCode).isZero();
    assertThat(project.resolve("tool-file.schema.json"))
        .hasSameBinaryContentAs(Outside.file("docs/tool-file.schema.json"));
    String key =
        Command.run("key", "add", "ann", "-f", project.resolve("mcp-keys.json")).out.trim();
    Path draft = project.resolve("mcp.yaml");
    int port = Ports.free();
    Jvm boot =
        Jvm.main(
            "shop.ShopApplication",
            "--server.port=" + port,
            "--server.address=127.0.0.1",
            "--mcp.fail-fast=true");
    try (Child application = boot.options(Repacked.agentFlag(draft)).start()) {
      application.awaitOutput("Started ShopApplication");
      String url = Http.mcp(port).url();
      assertThat(
              Rpc.text(
                  RealClient.TYPESCRIPT_2.call(
                      url, "shop_orders", "{\"receiver\":\"Ann\"}", "X-API-Key", key)))
          .contains("Ann/5");

      String allOn =
          new String(Files.readAllBytes(draft), UTF_8)
              .replace("enabled: false", "")
              .replace("# allow-writes: [NAME]", "allow-writes: [ann]");
      Files.write(draft, allOn.getBytes(UTF_8));
      assertThat(application.awaitOutput("The tool file was (\\w+)"))
          .as(application::output)
          .isEqualTo("reloaded");
    }
  }

  @Test
  void anEarlierDraftIsNotOverwritten(@TempDir Path project) throws IOException {
    Path draft = Files.write(project.resolve("mcp.yaml"), "# edited".getBytes(UTF_8));
    Command again = Command.run("scan", bootJar, "--out", draft);
    assertThat(again.exitCode).isEqualTo(1);
    assertThat(again.err).contains("mcp.yaml exists");
    assertThat(draft).hasContent("# edited");
  }

  @ParameterizedTest
  @ValueSource(strings = {"service/TeamService", "service/OrderServiceImpl", "web/ShopController"})
  void damagedClassesAreSkippedOrReadButNeverCrashIt(String original, @TempDir Path project)
      throws IOException {
    byte[] whole =
        Files.readAllBytes(Paths.get(Jvm.locationOf(getClass()), "shop/" + original + ".class"));
    Archive archive =
        new Archive().addClasses("", "shop/.*").add("lib/broken.jar", "text".getBytes(UTF_8));
    Random random = new Random(11);
    String name = original.substring(original.indexOf('/') + 1);
    for (int i = 100; i < 600; i++) {
      // Of the same length, so that the constant pool stays whole.
      String copy = name.charAt(0) + String.valueOf(i) + name.substring(4);
      String renamed = new String(whole, "ISO-8859-1").replace(name, copy);
      byte[] damaged = renamed.getBytes("ISO-8859-1");
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
      archive.add("shop/" + original.replace(name, copy) + ".class", damaged);
    }
    Command damaged = Command.run("scan", archive.writeTo(project.resolve("damaged.jar")));
    assertThat(damaged.err).contains("Skipped").doesNotContain("\tat ");
    assertThat(damaged.out).contains("GET /shop/orders");
  }
}
