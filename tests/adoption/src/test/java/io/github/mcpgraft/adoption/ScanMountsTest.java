package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.LocalTomcat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drafts for applications without Spring. */
class ScanMountsTest {
  @TempDir Path folder;
  private Sources sources;

  @BeforeEach
  void buildAnApplication() throws IOException {
    sources =
        new Sources(folder)
            .add(
                "old/app/StockManager.java",
                "package old.app;",
                "public class StockManager {",
                "  /** 库存 \"); System.exit(3); // \\\\u000a\n * next line */",
                "  public int countStock(String sku) { return sku.length(); }",
                "}")
            .compile();
  }

  /** The class path has Spring Security, which the scanned application has not. */
  private void draftFrom(Path input) throws IOException {
    assertThat(Command.run("scan", input, "-s", sources.root, "-o", sources.root).exitCode)
        .isZero();
    String draft = sources.read("old/app/McpEntry.java");
    sources
        .add("old/app/McpEntry.java", draft.replace("mcp.apiKey(", "mcp.noHostIdentity().apiKey("))
        .compile();
  }

  private void assertServes(Jvm jvm) {
    try (Child child = jvm.env("MCP_KEY", Served.KEY).start()) {
      Http mcp =
          Http.mcp(Integer.parseInt(child.awaitOutput("port=(\\d+);")))
              .header("X-API-Key", Served.KEY);
      assertThat(mcp.call("stock_count_stock", "{\"sku\":\"abc\"}").text()).isEqualTo("3");
      assertThat(mcp.post("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}").body())
          .contains("库存 \\\"); System.exit(3);");
    }
  }

  @Test
  void aFolderOfClassesGetsAPortOfItsOwn() throws IOException {
    draftFrom(sources.classes);
    sources
        .add(
            "Main.java",
            "class Main { public static void main(String[] a) {",
            "  int port = old.app.McpEntry.start(0, new old.app.StockManager()).port();",
            "  System.out.println(\"port=\" + port + ';'); } }")
        .compile();
    assertServes(Jvm.main("Main").classPath(sources.classPath()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.5", "3.1"})
  void aWarIsMappedAsItsDescriptorAllows(String version) throws IOException {
    String webXml = "<web-app version=\"" + version + "\"></web-app>";
    Archive war =
        new Archive()
            .add("WEB-INF/web.xml", webXml.getBytes(UTF_8))
            .add("WEB-INF/classes/old/app/StockManager.class", classFile("StockManager"));
    draftFrom(war.writeTo(folder.resolve("old.war")));
    StringBuilder mapping = new StringBuilder();
    for (String line : sources.read("old/app/McpEntry.java").split("\n")) {
      mapping.append(line.startsWith("//   <") ? line.substring(2) : "");
    }
    assertThat(mapping.length() > 0).isEqualTo(version.equals("2.5"));
    war.add("WEB-INF/web.xml", webXml.replace("><", ">" + mapping + "<").getBytes(UTF_8))
        .add("WEB-INF/classes/old/app/McpEntry.class", classFile("McpEntry"));
    assertServes(Jvm.main(Container.class, war.writeTo(folder.resolve("new.war"))));
  }

  private byte[] classFile(String name) throws IOException {
    return Files.readAllBytes(sources.classes.resolve("old/app/" + name + ".class"));
  }

  /** Deploys a WAR. */
  public static class Container {
    public static void main(String[] arguments) throws Exception {
      Path base = Paths.get(arguments[0]).getParent();
      Files.createDirectories(base.resolve("webapps"));
      System.setProperty("tomcat.util.scan.StandardJarScanFilter.jarsToSkip", "*.jar");
      Tomcat tomcat = LocalTomcat.in(base);
      tomcat.setAddDefaultWebXmlToWebapp(false);
      Tomcat.addServlet(
              tomcat.addWebapp("", arguments[0]),
              "default",
              "org.apache.catalina.servlets.DefaultServlet")
          .addMapping("/");
      tomcat.start();
      System.out.println("port=" + tomcat.getConnector().getLocalPort() + ";");
      tomcat.getServer().await();
    }
  }
}
