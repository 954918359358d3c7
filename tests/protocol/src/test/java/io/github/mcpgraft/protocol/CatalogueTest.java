package io.github.mcpgraft.protocol;

import static io.github.mcpgraft.protocol.Served.NO_ARGUMENTS;
import static io.github.mcpgraft.protocol.Served.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.Catalogue;
import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.PromptMessage;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Paths;
import java.security.Principal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resources, prompts, completion, and changes while running. */
class CatalogueTest {
  public static class Documents {
    @McpResource(uri = "docs://page/{number}{?tone}")
    public String page(int number, Optional<Shop.Tone> tone) {
      return number + " " + tone.orElse(Shop.Tone.CURT);
    }

    @McpResource(uri = "docs://logo")
    public byte[] logo() {
      return new byte[] {1};
    }

    @McpResource(uri = "docs://broken")
    public String broken() throws SQLException {
      throw new SQLException("select secret from users");
    }

    @McpResource(uri = "docs://private", scopes = "admin")
    public String restricted() {
      return "hidden";
    }
  }

  public static class Mismatched {
    @McpResource(uri = "docs://{name}")
    public String page(String title) {
      return title;
    }
  }

  private static List<String> orderNumbersStartingWith(String typed) {
    return Collections.singletonList(typed + "1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "docs://page/7?tone=formal | 'mimeType':'text/plain','text':'7 FORMAL'",
        "docs://page/7             | 'text':'7 CURT'",
        "docs://page/seven         | 'code':-32602,'message':'number must be",
        "docs://logo               | 'mimeType':'application/octet-stream','blob':'AQ=='",
        "docs://broken             | 'code':-32603",
        "docs://private            | 'code':-32603",
        "orders://A1               | 'mimeType':'application/json'",
        "orders://A1               | /withheld':'Withheld from this result: password",
        "orders://B1               | Resource not found",
      })
  void aResourceIsBoundGuardedAndRenderedAsAToolIs(String uri, String expected) {
    try (Served served =
        new Served(
            transport ->
                McpServer.sync(transport)
                    .apiKey("root", "0123456789abcdef0123456789abcdef", "admin")
                    .resources(new Documents(), new Shop()))) {
      assertThat(written(served.request("resources/read", "{'uri':'" + uri + "'}")))
          .contains(expected)
          .doesNotContain("secret", "hidden", "never shown");
    }
  }

  @Test
  void lambdasOfferResourcesAndPromptsAndCompletersSuggest() {
    try (Served served =
        new Served(
            transport ->
                McpServer.sync(transport)
                    .resources(new Shop())
                    .configureResource(
                        "order",
                        r ->
                            r.completer(
                                "orderNo",
                                (typed, filled, context) -> orderNumbersStartingWith(typed)))
                    .resource(
                        "terms",
                        "shop://terms",
                        (variables, context) -> "# Terms",
                        r -> r.mimeType("text/markdown"))
                    .prompt(
                        "greet",
                        (given, context) -> PromptMessage.assistant("Hello, " + given.get("name")),
                        p -> p.argument("name", "Whom to greet")))) {
      assertThat(written(served.request("resources/read", "{'uri':'shop://terms'}")))
          .contains("'mimeType':'text/markdown','text':'# Terms'");
      assertThat(written(served.request("prompts/list", "{}")))
          .contains(
              "{'name':'orderNo','required':true,'description':'Order number'}", "Whom to greet");
      assertThat(
              written(served.request("prompts/get", "{'name':'greet','arguments':{'name':'A'}}")))
          .contains("{'role':'assistant','content':{'type':'text','text':'Hello, A'}}");
      assertThat(served.request("prompts/get", "{'name':'greet'}")).containsEntry("code", -32602);
      String typing =
          "{'ref':{'type':'ref/resource','uri':'orders://{orderNo}'},'argument':{'name':'orderNo','value':'A'}}";
      assertThat(written(served.request("completion/complete", typing)))
          .contains("'values':['A1']");
    }
  }

  @Test
  void aCompleterNeedsTheAuthorityThatItsPromptDoes() {
    HostUser clerk =
        new HostUser() {
          @Override
          public Principal principal() {
            return () -> "clerk";
          }

          @Override
          public boolean hasAuthority(String authority) {
            return false;
          }

          @Override
          public AutoCloseable enter() {
            return () -> {};
          }
        };
    try (Served served =
        new Served(
            transport ->
                McpServer.sync(transport)
                    .runAs(name -> clerk)
                    .prompts(new Shop())
                    .configurePrompt(
                        "reply",
                        p ->
                            p.requiresAuthority("ROLE_ADMIN")
                                .completer(
                                    "orderNo",
                                    (typed, filled, context) ->
                                        orderNumbersStartingWith(typed))))) {
      String typing =
          "{'ref':{'type':'ref/prompt','name':'reply'},'argument':{'name':'orderNo','value':'A'}}";
      assertThat(served.request("completion/complete", typing).getString("message"))
          .contains("needs the authority ROLE_ADMIN");
    }
  }

  @Test
  void aToolPointsToItsPageForMcpApps() {
    try (Served served =
        new Served(
            transport ->
                McpServer.sync(transport)
                    .tools(new Shop())
                    .configure(
                        "chart",
                        t -> t.meta("ui", Collections.singletonMap("resourceUri", "ui://chart")))
                    .resource(
                        "chartPage",
                        "ui://chart",
                        (none, context) -> "<html></html>",
                        r -> r.mimeType("text/html;profile=mcp-app")))) {
      assertThat(written(served.request("tools/list", "{}")))
          .contains("'_meta':{'ui':{'resourceUri':'ui://chart'}}");
      assertThat(written(served.request("resources/list", "{}"))).contains("profile=mcp-app");
    }
  }

  @Test
  void theServerDescribesItself() {
    try (Served served =
        new Served(
            transport ->
                McpServer.sync(transport)
                    .tools(new Shop())
                    .serverInfo("shop", "2.1")
                    .title("The shop")
                    .icon("https://shop.example.com/icon.png", "image/png")
                    .instructions("Look an order up before refunding it.")
                    .cacheListsFor(Duration.ofMinutes(1)))) {
      assertThat(written(served.request("server/discover", "{}")))
          .contains(
              "'name':'shop','version':'2.1','title':'The shop','icons':[{'src':",
              "'instructions':'Look an",
              "'ttlMs':60000");
    }
  }

  @Test
  void changesWhileRunningAreAnnouncedAndAllOrNothing() {
    try (Served served = Served.of(new Shop());
        HttpReply notices =
            served.send(
                "subscriptions/listen",
                "{'notifications':{'toolsListChanged':true,'resourcesListChanged':true}}")) {
      McpServer server = served.server;
      notices.json();
      Catalogue catalogue = server.catalogue();
      catalogue.addResources(new Documents());
      catalogue.removeTool("refund");
      catalogue.resourceChanged("orders://A1");
      assertThat(Arrays.asList(notices.json().get("method"), notices.json().get("method")))
          .containsExactlyInAnyOrder(
              "notifications/resources/list_changed", "notifications/tools/list_changed");
      assertThat(catalogue.removeTool("refund")).isFalse();
      assertThatThrownBy(() -> catalogue.addTools(new Shop()))
          .hasMessageContaining("Two tools have the name \"chart\"");
      assertThat(served.call("refund")).containsEntry("code", -32602);
      assertThat(server.surface()).doesNotContain("refund");
      catalogue.addTool("refund", NO_ARGUMENTS, (none, context) -> "new", t -> t.description("-"));
      assertThat(Rpc.text(served.call("refund"))).isEqualTo("new");
    }
  }

  @Test
  void registrationListsEveryProblem() {
    McpServer.Builder builder =
        McpServer.sync(new HttpServerTransport(0))
            .allowAnonymous()
            .resources(new Mismatched(), "text")
            .prompt("p", (none, context) -> "", p -> p.maxConcurrent(0))
            .configurePrompt("q", p -> {})
            .tool("a b", NO_ARGUMENTS, (none, context) -> "", t -> t.description("-"));
    assertThatThrownBy(builder::register)
        .hasMessageContainingAll(
            "has the variable \"name\"",
            "String is not an object with a @McpResource method",
            "p: maxConcurrent must be at least 1",
            "configurePrompt names \"q\"",
            "\"a b\" cannot name a tool");
  }

  @Test
  void badSettingsNameTheirMethods() {
    McpServer.Builder builder =
        McpServer.sync(new HttpServerTransport(0)).allowAnonymous().tools(new Shop());
    builder.sharedStore("nowhere").apiKeyFile(Paths.get("no-such.keys")).maxConcurrent(0);
    assertThatThrownBy(builder.sharedSecret("short").pageSize(0).revisions("2025-13-01")::register)
        .hasMessageContainingAll(
            "sharedStore",
            "no-such.keys",
            "maxConcurrent",
            "sharedSecret(...)",
            "pageSize(...)",
            "\"2025-13-01\" is not a revision");
  }
}
