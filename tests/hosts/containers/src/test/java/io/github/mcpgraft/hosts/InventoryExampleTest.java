package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The WAR example: Spring 4.1 XML, MyBatis and PageHelper on Tomcat. */
class InventoryExampleTest {
  private static Container tomcat;
  private static Http alice;

  @BeforeAll
  static void deploy(@TempDir Path folder) throws IOException {
    // One thread, so that a page always runs where the call before it did.
    tomcat = new Container(Container.Kind.TOMCAT_9, folder, "-Dthreads=1");
    tomcat.deploy("/inventory", Outside.file("examples-java8/war-inventory/target/inventory.war"));
    alice = tomcat.at("/inventory/mcp").header("X-API-Key", Container.KEY);
  }

  @AfterAll
  static void stop() {
    tomcat.close();
  }

  private static String failure(String tool, String arguments) {
    JsonObject result = alice.call(tool, arguments).json().getObject("result");
    assertThat(result).containsEntry("isError", true);
    return Rpc.text(result);
  }

  @ParameterizedTest
  @CsvSource({"TYPESCRIPT_2, ''", "PYTHON, /sse"})
  void aRealClientListsAndCalls(RealClient client, String route) {
    JsonObject outcome =
        client.call(alice.url() + route, "get_product", "{\"id\":1}", "X-API-Key", Container.KEY);
    assertThat(outcome.getArray("tools")).hasSize(5);
    assertThat(Rpc.text(outcome))
        .isEqualTo("{\"id\":1,\"name\":\"Green tea 绿茶\",\"price\":12.50,\"status\":1}");
  }

  @Test
  void anEndpointGivesThePagesOwnAnswer() {
    JsonObject outcome =
        RealClient.TYPESCRIPT_1.call(
            alice.url(), "product_names", "{}", "X-API-Key", Container.KEY);
    assertThat(Rpc.text(outcome))
        .contains("绿茶")
        .isEqualTo(alice.at("/inventory/pages/products").header("Accept", null).get().body());
  }

  @Test
  void aSearchIsPagedWithItsTotal() {
    assertThat(
            alice
                .call(
                    "search_products",
                    "{\"filter\":{\"name\":\"tea\"},\"pageNum\":2,\"pageSize\":3}")
                .text())
        .contains("Teapot", "\"total\":4")
        .doesNotContain("Green", "sample-token");
  }

  @Test
  void anOmittedFilterBindsAsEmpty() {
    assertThat(alice.call("search_products", "{}").text()).contains("Green", "Kettle");
  }

  @Test
  void aSearchThatThrowsDoesNotCutShortTheHostsNextPage() {
    assertThat(failure("search_products", "{\"filter\":{\"name\":\"t\"},\"pageSize\":2}"))
        .isEqualTo("Search for at least two characters.");
    assertThat(alice.at("/inventory/pages/products").header("Accept", null).get().body())
        .hasLineCount(5);
  }

  @Test
  void rangesAndSizesAreCheckedBeforeTheMethod() {
    assertThat(failure("search_products", "{\"pageSize\":0}")).contains("pageSize", "1", "50");
    assertThat(failure("withdraw_products", "{\"ids\":[],\"note\":\"n\"}")).contains("ids");
  }

  @Test
  void aWriteThatMissesARowIsRolledBackWhole() {
    assertThat(failure("withdraw_products", "{\"ids\":[2,88888],\"note\":\"partly\"}"))
        .contains("1 row")
        .endsWith("was rolled back.");
    failure("withdraw_products", "{\"ids\":[99999],\"note\":\"missing\"}");
    alice.call("withdraw_products", "{\"ids\":[3],\"note\":\"sold out\"}");
    assertThat(alice.call("history", "{}").text()).isEqualTo("[\"3: sold out\"]");
    assertThat(alice.call("get_product", "{\"id\":2}").text()).contains("\"status\":1");
    assertThat(alice.call("get_product", "{\"id\":3}").text()).contains("\"status\":0");
  }
}
