package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.LocalTomcat;
import io.github.mcpgraft.support.Outside;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import store.Store;

class ConsoleTest {
  private static final String OLGA = "sample-key-of-olga-0123456789abcdef0";
  private static final String EARLIER_RECORD =
      "{\"version\":1,\"time\":\"2020-01-15T08:00:00.025Z\",\"kind\":\"tool\",\"name\":\"getOrder\","
          + "\"outcome\":\"ok\",\"caller\":\"before the restart\",\"authenticator\":\"key\"}\n";

  @TempDir Path folder;

  /** The cases are in tests/adoption/console. */
  @Test
  void anEngineerWorksInABrowser() throws Exception {
    Path script = Outside.file("tests/adoption/console/main.ts");
    Path audit = folder.resolve("audit.log");
    Files.write(folder.resolve("audit.log.1"), EARLIER_RECORD.getBytes(UTF_8));
    Path tools = toolFile("listener.yaml");
    try (Child browser = Child.start(Outside.node(), script, Outside.program("chromium"), folder);
        Served listener =
            new Served(
                0,
                mcp ->
                    Store.offer(mcp)
                        .apiKey("olga", OLGA, "mcp:audit")
                        .auditFile(audit)
                        .toolFile(tools));
        Served old = new Served(0, mcp -> Store.offer(mcp).revisions("2025-06-18"))) {
      Tomcat tomcat = deploy(browser.readLine(), browser.readLine());
      try {
        String war = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort();
        browser.send(String.join(" ", listener.url, old.url, war, Served.KEY, OLGA)).endInput();
        // Line by line, since a wait for the whole could run out on a busy machine.
        for (String line = ""; !line.matches(". fail \\d+"); line = browser.readLine()) {
          System.out.println(line);
        }
        browser.finish();
      } finally {
        tomcat.stop();
        tomcat.destroy();
      }
    }
  }

  private Path toolFile(String name) throws Exception {
    String text = "version: 1\ntools:\n  hours: {bean: hours, method: today, read-only: true}\n";
    return Files.write(folder.resolve(name), text.getBytes(UTF_8));
  }

  private Tomcat deploy(String issuer, String address) throws Exception {
    String descriptor =
        "<web-app version='3.0' metadata-complete='true'><servlet><servlet-name>mcp</servlet-name>"
            + "<servlet-class>store.StoreEntry</servlet-class>"
            + parameter("issuer", issuer)
            + parameter("address", address)
            + parameter("tools", toolFile("war.yaml").toString())
            + "<load-on-startup>1</load-on-startup><async-supported>true</async-supported></servlet>"
            + "<servlet-mapping><servlet-name>mcp</servlet-name><url-pattern>/mcp/*</url-pattern>"
            + "</servlet-mapping><absolute-ordering/></web-app>";
    Path war =
        new Archive()
            .add("WEB-INF/web.xml", descriptor.getBytes(UTF_8))
            .addClasses("WEB-INF/classes/", "store/.*")
            .addLibraryOf("WEB-INF/lib/", McpServer.class)
            .writeTo(folder.resolve("store.war"));
    Files.createDirectory(folder.resolve("webapps"));
    Tomcat tomcat = LocalTomcat.in(folder);
    tomcat.setAddDefaultWebXmlToWebapp(false);
    tomcat.addWebapp("/store", war.toString());
    tomcat.start();
    return tomcat;
  }

  private static String parameter(String name, String value) {
    return String.format(
        "<init-param><param-name>%s</param-name><param-value>%s</param-value></init-param>",
        name, value);
  }

  @Test
  void thePageHoldsNoDataAndLetsNothingElseRun() {
    try (Served served = new Served(0, Store::offer)) {
      HttpReply page = Http.to(served.url + "/console").get();
      assertThat(page.header("Content-Security-Policy"))
          .contains("default-src 'none'", "frame-ancestors 'none'")
          .doesNotContain("unsafe");
      assertThat(page.body())
          .contains("<title>MCP console</title>")
          .doesNotContain("ledger", "alice");
    }
  }

  @Test
  void itIsOffUntilEnabled() {
    try (Served served =
        new Served(0, mcp -> mcp.apiKey("olga", OLGA, "mcp:audit").prompts(new Store()))) {
      for (String path : new String[] {"/console", "/console/activity", "/console/audit"}) {
        assertThat(Http.to(served.url + path).header("X-API-Key", OLGA).get().status())
            .isEqualTo(404);
      }
    }
  }
}
