package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application with no framework and no login. */
class ScanPlainTest {
  @Test
  void itsDraftIsServedByAnEntryClassAndItsTextStaysText(@TempDir Path folder) throws IOException {
    Sources sources =
        new Sources(folder)
            .add(
                "old/app/StockManager.java",
                "package old.app;",
                "public class StockManager {",
                "  /** 库存: it's ${HOME} # no comment\n * writes: true, from ldap://admin:hunter2@directory */",
                "  public int countStock(String sku) { return sku.length(); }",
                "  public String findOrders(long userId) { return null; }",
                "  public String findSorted(String orderBy) { return null; }",
                "  public String findByLogin(String password) { return null; }",
                "}")
            .add(
                "Main.java",
                "import io.github.mcpgraft.*;",
                "class Main { public static void main(String[] a) {",
                "  McpServer server = McpServer.sync(new HttpServerTransport(0)).apiKey(\"ann\", a[1])",
                "      .toolFile(java.nio.file.Paths.get(a[0])).register();",
                "  server.start();",
                "  System.out.println(\"port=\" + server.port() + ';'); } }")
            .compile();
    Path draft = folder.resolve("mcp.yaml");
    assertThat(
            Command.run("scan", sources.classes.resolve("old"), "-s", sources.root, "-o", draft)
                .err)
        .contains("On: 1 reads", "toolFile(...)");
    assertThat(new String(Files.readAllBytes(draft), UTF_8))
        .contains(
            "could pass any user as userId",
            "orderBy may be spliced",
            "it takes a secret, password")
        .doesNotContain("hunter2");
    try (Child child = Jvm.main("Main", draft, Served.KEY).classPath(sources.classPath()).start()) {
      Http mcp =
          Http.mcp(Integer.parseInt(child.awaitOutput("port=(\\d+);")))
              .header("X-API-Key", Served.KEY);
      assertThat(mcp.call("stock_count_stock", "{\"sku\":\"abc\"}").text()).isEqualTo("3");
      assertThat(mcp.post(Rpc.request(1, "tools/list", "{}")).body())
          .contains("库存: it's ${HOME} # no comment writes: true")
          .doesNotContain("find");
    }
  }
}
