package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.Catalogue;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.spring.SpringMcp;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.catalina.Context;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.web.embedded.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.web.embedded.tomcat.TomcatWebServer;
import org.springframework.boot.web.servlet.context.ServletWebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Spring MVC's endpoints as tools, behind Spring Security with CSRF protection, on 8 threads. */
class EndpointsTest {
  private static Boot boot;
  private static Library.Books books;
  private static Http alice;
  private static Http bob;

  @Import({Library.class, LibraryEntry.class})
  static class Application {
    @Bean
    TomcatConnectorCustomizer eightThreads() {
      return connector -> connector.setProperty("maxThreads", "8");
    }
  }

  @BeforeAll
  static void start() {
    boot =
        new Boot(
            Application.class,
            "spring.jackson.date-format=yyyy-MM-dd HH:mm:ss",
            "spring.jackson.time-zone=GMT+8");
    books = boot.context.getBean(Library.Books.class);
    alice = boot.withKey("alice");
    bob = boot.withKey("bob");
  }

  @AfterAll
  static void stop() {
    boot.close();
  }

  @BeforeEach
  void reset() {
    books.reset();
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }

  private static String text(Http caller, String tool, String arguments) {
    JsonObject result = caller.call(tool, json(arguments)).json().getObject("result");
    return (result.getBoolean("isError") ? "FAILED " : "") + Rpc.text(result);
  }

  private static List<String> names(Http caller) {
    JsonArray tools =
        caller
            .post(Rpc.request(1, "tools/list", "{}"))
            .json()
            .getObject("result")
            .getArray("tools");
    return tools.stream()
        .map(tool -> ((JsonObject) tool).getString("name"))
        .collect(Collectors.toList());
  }

  private static Catalogue catalogue() {
    return boot.context.getBean(SpringMcp.class).server().get().catalogue();
  }

  @Test
  void everyReadEqualsTheApplicationsOwnAnswerLessSecrets() {
    Comparison comparison =
        new Comparison("lockerPassword")
            .read("get_book", "{\"id\":2}", "/books/2")
            .read("books", "{}", "/books")
            .read("books", "{\"title\":\"e 3\"}", "/books?title=e+3")
            .read("admin", "{}", "/admin/shelf");
    assertThat(comparison.run(alice.url(), "alice", "bob", "carol"))
        .isEqualTo("10 equal, 2 refused by both");
  }

  @Test
  void writesLeaveWhatTheSameRequestsOfABrowserLeave() {
    String book =
        "{'id':2,'title':'新','price':1.50,'added':'2026-03-01 09:30:00','due':'02.04.2026'}";
    for (String name : Arrays.asList("alice", "bob")) {
      Http browser =
          boot.signedIn(name).header("Cookie", "XSRF-TOKEN=t").header("X-XSRF-TOKEN", "t");
      browser.at("/books").send("PUT", json(book).getBytes(UTF_8)).body();
      browser
          .at("/books/1/notes")
          .header("Content-Type", "application/x-www-form-urlencoded")
          .post("text=%3Cb%3Ea%26b")
          .body();
      browser.at("/books/1,3").send("DELETE", null).body();
    }
    String shelf = text(alice, "admin", "{}");
    List<String> journal = books.reset();

    for (Http caller : Arrays.asList(alice, bob)) {
      text(
          caller,
          "save_book",
          book.replace("2026-03-01 09:30:00", "2026-03-01T01:30:00Z")
              .replace("02.04.2026", "2026-04-02"));
      text(caller, "add_note", "{'id':1,'text':'<b>a&b'}");
      text(caller, "remove_books", "{'ids':[1,3]}");
    }
    assertThat(text(alice, "admin", "{}")).isEqualTo(shelf);
    assertThat(books.reset()).hasSize(4).contains("bob noted 1 a&b").isEqualTo(journal);
  }

  @Test
  void csrfProtectionStaysOnForEverybodyElse() {
    text(alice, "add_note", "{'id':1,'text':'x'}");
    assertThat(boot.signedIn("alice").at("/books/1/notes?text=x").post("").status()).isIn(401, 403);
  }

  @Test
  void aCallLeavesNoSession() {
    TomcatWebServer server =
        (TomcatWebServer) ((ServletWebServerApplicationContext) boot.context).getWebServer();
    Context context = (Context) server.getTomcat().getHost().findChildren()[0];
    long before = context.getManager().getSessionCounter();
    assertThat(text(alice, "get_book", "{'id':1}")).contains("Volume 1");
    assertThat(context.getManager().getSessionCounter()).isEqualTo(before);
  }

  @Test
  void noCredentialOrTicketReachesTheHandler() {
    Http laden =
        boot.signedIn("alice")
            .header("X-API-Key", Accounts.keyOf("bob"))
            .header("Authorization", null)
            .header("Cookie", "JSESSIONID=1")
            .header("X-User", "alice")
            .header("X-Forwarded-For", "192.0.2.7");
    assertThat(text(laden, "caller", "{}"))
        .isEqualTo("bob 127.0.0.1 http [accept, host, user-agent, x-forwarded-for]");
    assertThat(text(boot.withKey("disabled"), "caller", "{}"))
        .startsWith("FAILED")
        .contains("no active account");
  }

  @Test
  void aListHoldsWhatTheRulesAllowAndLoadsItsUserOnce() {
    AtomicInteger loaded = boot.context.getBean(Library.class).usersLoaded;
    int before = loaded.get();
    List<String> refused = names(alice);
    assertThat(loaded).hasValue(before + 1);
    refused.removeAll(names(bob));
    assertThat(refused)
        .containsExactlyInAnyOrder(
            "admin", "save_book", "change_book", "remove_book", "remove_books");
    assertThat(names(boot.withKey("disabled"))).isEmpty();
  }

  @Test
  void rowsAreShapedAndPaged() {
    assertThat(text(bob, "find_books", "{'page':2,'pageSize':2}"))
        .isEqualTo(
            json(
                "{'total':3,'page':2,'pageSize':2,'hasMore':false,'items':[{'id':3,'title':'Volume 3','status':'on the shelf','phone':'138****0000'}]}"));
    assertThat(bob.call("get_book", "{\"id\":1}").body())
        .contains("9.90", "lockerPassword (sensitive)")
        .doesNotContain("sample-secret");
  }

  @Test
  void datesAreSpeltAsTheApplicationReadsThemAndNestedInputsAreLifted() {
    assertThat(
            text(
                bob,
                "query",
                "{'since':'2026-03-01T09:30','due':'2026-04-02','from':'2026-05-03'}"))
        .isEqualTo(
            "since=2026%2F03%2F01%2009%3A30%3A00&params%5Bfrom%5D=03%2F05%2F2026&due=20260402 {from=03/05/2026} 2026-04-02");
  }

  @Test
  void anUpdateKeepsWhatItsCallerLeftOutAndCannotSee() {
    assertThat(text(alice, "change_book", "{'id':2,'price':5}")).doesNotContain("FAILED");
    assertThat(text(alice, "change_book", "{'id':9,'price':5}"))
        .startsWith("FAILED Nothing was changed")
        .endsWith("There is no such book. (code 500)");
    assertThat(text(bob, "change_book", "{'id':9}")).startsWith("FAILED Access is denied");
    assertThat(books.reset())
        .containsExactly("alice saved [2, Volume 2, 5, sample-secret, null, null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "get_book | {'id':9} | FAILED There is no such book. (code 500)",
        "old | {} | FAILED The application gave no data, and redirects to",
        "remove_books | {'ids':[1,9]} | FAILED The method reported 1 row affected, but 2",
        "tags | {'tag':'a b?c=#中'} | tag a b?c=#中",
        "tags | {'tag':'../admin/shelf'} | FAILED tag is part of the endpoint's path",
        "tags | {'tag':'..'} | FAILED tag is part of the endpoint's path",
        "tags | {'tag':'purge'} | FAILED With this value of tag the path would not be",
        "query | {'title':'a&params[x]=1'} | title=a%26params%5Bx%5D%3D1 {}",
        "query | {'params':{'x':'1'}} | FAILED"
      })
  void aValueStaysTextAndAFailureIsNeverData(String tool, String arguments, String start) {
    assertThat(text(alice, tool, arguments)).startsWith(start);
  }

  @Test
  void aConfirmationQuotesWhatIsLookedUp() {
    String meta =
        "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{'elicitation':{'form':{}}}}";
    BiFunction<Http, Object, String> remove =
        (caller, id) ->
            caller
                .header("MCP-Protocol-Version", "2026-07-28")
                .header("Mcp-Method", "tools/call")
                .header("Mcp-Name", "remove_book")
                .post(
                    Rpc.request(
                        1,
                        "tools/call",
                        json("{'name':'remove_book','arguments':{'id':" + id + "}," + meta + "}")))
                .body();
    assertThat(remove.apply(alice, 2)).contains("Remove \\\"Volume 2\\\", worth 9.90?");
    assertThat(remove.apply(alice, "[1,3]")).contains("Volume 1", "Volume 3");
    assertThat(remove.apply(alice, 9)).contains("did not run. There is no such book.");
    assertThat(remove.apply(bob, 2)).contains("Access is denied").doesNotContain("Volume");
  }

  @Test
  void aSlipIsNamedWithItsFix() {
    assertThatThrownBy(() -> catalogue().addEndpoint("a", "GET /book/{id}", ToolBuilder::readOnly))
        .hasMessageContaining("Did you mean \"GET /books/{id}\"?");
    assertThatThrownBy(() -> catalogue().addEndpoint("a", "POST /caller", ToolBuilder::writes))
        .hasMessageContaining("Did you mean \"GET /caller\"?");
    assertThatThrownBy(
            () -> catalogue().addEndpoint("a", "PUT /books", t -> t.writes().inputs("titel")))
        .hasMessageContaining("Did you mean \"title\"?");
    assertThatThrownBy(
            () ->
                catalogue().addEndpoint("a", "GET /books/{id}", t -> t.readOnly().outputs("prize")))
        .hasMessageContaining("Did you mean \"price\"?");
  }

  @Test
  void twoHundredCallersOnEightThreadsAllRunAsThemselvesAndThePagesAnswer() throws Exception {
    ExecutorService callers = Executors.newFixedThreadPool(200);
    try {
      List<Future<Boolean>> calls = new ArrayList<>();
      for (int i = 0; i < 400; i++) {
        String name = i % 2 == 0 ? "alice" : "bob";
        calls.add(
            callers.submit(() -> text(boot.withKey(name), "caller", "{}").startsWith(name + " ")));
      }
      assertThat(boot.signedIn("carol").at("/tags/page").get().body()).isEqualTo("tag page");
      for (Future<Boolean> call : calls) {
        assertThat(call.get()).isTrue();
      }
    } finally {
      callers.shutdownNow();
    }
  }
}
