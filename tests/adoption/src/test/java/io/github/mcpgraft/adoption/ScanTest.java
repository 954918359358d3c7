package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.RealClient;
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

  private static String blockOf(String method) {
    for (String block : scan.out.split("\n\n")) {
      if (block.split("\n")[0].contains(method)) {
        return block;
      }
    }
    throw new AssertionError(method + " is not in:\n" + scan.out + scan.err);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Order OrderService.get(String orderNo) | true  | Looks one up by its key.",
        "OrderService.list(OrderQuery    | true  | .inputs(\"query.receiver\", \"pageSize\")",
        "OrderService.list(OrderQuery    | true  | URL rules for /shop/orders.",
        "OrderService.list()             | true  | UNPAGED",
        "TeamService.getTeam             | true  | SECRETS: reaches Member.password.",
        "TeamService.getTeam             | true  | ldap://admin:[withheld: password]@directory",
        "OrderService.findLargest        | true  | SKIPS: @PreAuthorize(hasRole('ADMIN')), at /shop/largest.",
        "OrderService.findAudited        | false | SKIPS: ShopController.checkAuditPermission()",
        "OrderService.findSorted         | false | orderBy may be spliced into SQL",
        "OrderService.findWrapped        | false | envelope(...)",
        "OrderService.countForReport     | false | no controller calls it",
        "TeamService.findByLogin         | false | it takes a secret, password",
        "OrderService.getNextNumber      | false | reaches CounterMapper.updateCounter",
        "OrderService.update             | false | .writes()",
        "OrderService.delete             | false | .destructive()"
      })
  void eachMethodIsJudged(String method, boolean on, String finding) {
    assertThat(blockOf(method)).contains(finding, on ? "\n    mcp.tool(" : "\n    // mcp.tool(");
  }

  @Test
  void nothingOfTheApplicationRuns() {
    assertThat(scan.exitCode).isZero();
    assertThat(scan.err)
        .contains("13 service methods", "choose an IDENTITY")
        .doesNotContain("is initialised");
  }

  @Test
  void aSearchRanksAboveWhatReachesSecrets() {
    String best = Command.run("scan", bootJar, "--tools", 1).out;
    assertThat(best.split("\n    mcp.tool\\(")).hasSize(2);
    assertThat(best.split("==== More reads")[0]).contains("list(OrderQuery");
    assertThat(scan.out).containsSubsequence("OrderService.get(", "TeamService.getTeam(");
  }

  @Test
  void theDraftServesARealClientOnceAnIdentityIsChosen(@TempDir Path project) throws IOException {
    Sources sources =
        new Sources(project)
            .add("shop/McpEntry.java", scan.out.replace("// mcp.runAs", "mcp.runAs"))
            .compile();
    int port = Ports.free();
    Jvm boot =
        Jvm.main(
            "shop.ShopApplication",
            "--server.port=" + port,
            "--server.address=127.0.0.1",
            "--mcp.fail-fast=true");
    try (Child application =
        boot.classPath(sources.classPath()).env("MCP_KEY", Served.KEY).start()) {
      application.awaitOutput("Started ShopApplication");
      Http mcp = Http.mcp(port).header("X-API-Key", Served.KEY);
      assertThat(mcp.call("order_list", "{\"query\":{\"receiver\":\"Ann\"}}").text())
          .contains("Ann/5");
      assertThat(mcp.call("order_find_largest", "{}").text())
          .contains("needs the authority ROLE_ADMIN");
      assertThat(
              Rpc.text(
                  RealClient.TYPESCRIPT_2.call(
                      mcp.url(), "order_get", "{\"orderNo\":\"7\"}", "X-API-Key", Served.KEY)))
          .contains("19.90");
    }
  }

  @Test
  void whatIsCommentedOutCompilesToo(@TempDir Path project) throws IOException {
    String allOn = scan.out.replaceAll("// (mcp\\.|    \\.)", "$1");
    assertThat(allOn).contains("\n    mcp.tool(\"order_delete\"");
    new Sources(project).add("shop/McpEntry.java", allOn).compile();
  }

  @Test
  void anEarlierDraftIsNotOverwritten(@TempDir Path project) throws IOException {
    Sources sources = new Sources(project).add("shop/McpEntry.java", "// edited");
    Command again = Command.run("scan", bootJar, "--out", sources.root);
    assertThat(again.exitCode).isEqualTo(1);
    assertThat(again.err).contains("McpEntry.java exists");
    assertThat(sources.read("shop/McpEntry.java")).startsWith("// edited");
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
    assertThat(damaged.out).contains("OrderService.get(");
  }
}
