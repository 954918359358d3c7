package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.hosts.war.Actions;
import io.github.mcpgraft.hosts.war.ActionsEntry;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Endpoints with listed parameters, in the WARs of real containers. */
class WarEndpointsTest {
  private static final String ORDER = "{\"order\":{\"note\":\"茶&x=1\"},\"count\":2}";
  private static final String SAVED = " {count=2, method=save, order.note=茶&x=1}";

  private static War site() {
    return new War().servlet(ActionsEntry.class, "/mcp/*").servlet(Actions.class, "*.do");
  }

  @ParameterizedTest
  @EnumSource(Container.Kind.class)
  void aCallRunsAsItsUserInEveryContainer(Container.Kind kind, @TempDir Path folder)
      throws IOException {
    try (Container container = new Container(kind, folder)) {
      container.deploy("/shop", site());
      Http bob = container.at("/shop/mcp").header("X-API-Key", "sample-key-of-bobby");
      assertThat(bob.call("save_order", ORDER).text()).isEqualTo("bob false" + SAVED);
      Http page = container.at("/shop/order.do").header("mcp-graft-ticket", "made-up 127.0.0.1");
      assertThat(page.get().body()).doesNotContain("bob");
      assertThat(container.child.output()).doesNotContain("Exception");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TOMCAT_7", "TOMCAT_11"})
  void theContainersOwnRulesHoldAndAnUndeployLeavesNothing(
      Container.Kind kind, @TempDir Path folder) throws IOException {
    try (Container tomcat = new Container(kind, folder)) {
      tomcat.deploy("/keys", site().guarded("/admin/*", "admin").basicLogin());
      tomcat.deploy(
          "/login",
          site()
              .parameter("mcp.application-login", "true")
              .guarded("/*", "staff")
              .guarded("/admin/*", "admin")
              .basicLogin());
      for (String name : Arrays.asList("alice", "bob")) {
        String login =
            Base64.getEncoder().encodeToString((name + ":sample-password").getBytes(UTF_8));
        Http withKey =
            tomcat
                .at("/keys/mcp")
                .header("X-API-Key", "sample-key-of-" + name.replace("bob", "bobby"));
        for (Http caller :
            Arrays.asList(
                withKey, tomcat.at("/login/mcp").header("Authorization", "Basic " + login))) {
          assertThat(caller.call("report", "{}").text())
              .contains(name.equals("alice") ? "alice true {}" : "HTTP status 403");
        }
        assertThat(withKey.post(Rpc.request(1, "tools/list", "{}")).body().contains("report"))
            .isEqualTo(name.equals("alice"));
      }
      tomcat.ask("undeploy /keys");
      tomcat.ask("undeploy /login");
      Wait.until("every loader is collected", () -> tomcat.ask("loaders").equals("0"));
      assertThat(tomcat.child.output()).doesNotContain("memory leak", "SEVERE");
    }
  }

  /** With the filter, a request's thread cannot leave while it waits. */
  @ParameterizedTest
  @CsvSource({"TOMCAT_9, true", "JETTY_9, false", "JETTY_9, true"})
  void twoHundredCallersDoNotStarveEightThreads(
      Container.Kind kind, boolean isFiltered, @TempDir Path folder) throws Exception {
    ExecutorService callers = Executors.newFixedThreadPool(200);
    try (Container container =
        new Container(kind, folder, "-Dthreads=8", "-XX:ActiveProcessorCount=2")) {
      container.deploy("/shop", isFiltered ? site().filter(Actions.Passing.class) : site());
      Http alice = container.at("/shop/mcp").header("X-API-Key", "sample-key-of-alice");
      List<Future<String>> calls = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        calls.add(callers.submit(() -> alice.call("save_order", ORDER).text()));
      }
      assertThat(container.at("/shop/page.do").get().body()).isEqualTo("null false {}");
      for (Future<String> call : calls) {
        String text = call.get();
        assertThat(text)
            .matches(
                own ->
                    own.equals("alice true" + SAVED)
                        || (kind == Container.Kind.JETTY_9 && own.contains("did not run")));
      }
      Wait.until(
          "calls run again", () -> alice.call("save_order", ORDER).text().startsWith("alice"));
    } finally {
      callers.shutdownNow();
    }
  }
}
