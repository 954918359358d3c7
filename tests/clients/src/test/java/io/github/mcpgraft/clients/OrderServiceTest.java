package io.github.mcpgraft.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients use the packaged example, as the README says. */
class OrderServiceTest {
  private static final Path JAR =
      Outside.file("examples-java8/order-service/target/order-service.jar");
  private static final String KEY = "sample-key-for-the-order-service";
  private static final String ORDER = "{\"orderNo\":\"20250115001\"}";

  private static Child server;
  private static String url;

  @BeforeAll
  static void serveHttp() {
    server = Jvm.jar(JAR, "http", 0).env("MCP_KEY", KEY).start();
    url = server.awaitOutput("Serving (\\S+)");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({"TYPESCRIPT_1, 2025-11-25", "TYPESCRIPT_2, 2026-07-28", "PYTHON, 2026-07-28"})
  void officialClientsListAndCallOverBothTransports(RealClient client, String revision) {
    for (JsonObject report :
        Arrays.asList(
            client.call(url, "getOrder", ORDER, "X-API-Key", KEY),
            client.call(Jvm.jar(JAR, "stdio"), "getOrder", ORDER))) {
      assertThat(report.getString("revision")).isEqualTo(revision);
      assertListed(report.getArray("tools"));
      assertFirstOrder(Rpc.text(report));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "stdio"})
  void theInspectorListsAndCalls(String name, @TempDir Path folder) throws IOException {
    List<String> stdio = Jvm.jar(JAR, "stdio").command();
    String configuration =
        JsonWriter.string()
            .object()
            .object("mcpServers")
            .object("stdio")
            .value("command", stdio.get(0))
            .array("args", stdio.subList(1, stdio.size()))
            .end()
            .object("http")
            .value("type", "http")
            .value("url", url)
            .object("headers")
            .value("X-API-Key", KEY)
            .end()
            .end()
            .end()
            .end()
            .done();
    Files.write(folder.resolve("mcp.json"), configuration.getBytes(StandardCharsets.UTF_8));

    // --strict fails on a schema that some model vendor's API would reject.
    assertListed(inspect(folder, name, "tools/list", "--strict").getArray("tools"));
    // The Inspector may send these digits as a JSON number.
    assertFirstOrder(
        Rpc.text(
            inspect(
                folder,
                name,
                "tools/call",
                "--tool-name",
                "getOrder",
                "--tool-arg",
                "orderNo=20250115001")));
  }

  @Test
  void recentOrdersLookBackSevenDaysUnlessToldOtherwise() {
    Http client = Http.to(url).header("X-API-Key", KEY);
    assertThat(client.call("listRecentOrders", "{\"customerId\":\"C1001\"}").text())
        .containsSubsequence("20250115001", "20250115002", "\"amount\":1280.00")
        .doesNotContain("20250115003", "20250115004");
    assertThat(client.call("listRecentOrders", "{\"customerId\":\"C1001\",\"days\":30}").text())
        .contains("20250115003");
  }

  @Test
  void anUnknownOrderIsAnErrorThatTheModelCanRead() {
    JsonObject reply =
        Http.to(url).header("X-API-Key", KEY).call("getOrder", "{\"orderNo\":\"1\"}").json();
    assertThat(reply.getObject("result").getBoolean("isError")).isTrue();
    assertThat(Rpc.text(reply)).isEqualTo("No order 1");
  }

  @Test
  void aCallWithoutTheKeyIsRefused() {
    assertThat(Http.to(url).call("getOrder", ORDER).status()).isEqualTo(401);
  }

  @Test
  void theDemoShowsAResultAndExits() {
    String shown = Jvm.jar(JAR, "demo").options("-Dfile.encoding=US-ASCII").start().finish();
    assertFirstOrder(Rpc.text(Rpc.parse(shown.substring(shown.indexOf("\n< ") + 3))));
  }

  private static JsonObject inspect(Path folder, String name, String... method) {
    List<String> command =
        new ArrayList<>(
            Arrays.asList(
                Outside.npmCommand("mcp-inspector"),
                "--cli",
                "--config",
                "mcp.json",
                "--server",
                name,
                "--method"));
    command.addAll(Arrays.asList(method));
    ProcessBuilder inspector = new ProcessBuilder(command).directory(folder.toFile());
    // It keeps state in the home folder.
    inspector.environment().put("HOME", folder.toString());
    return Rpc.parse(new Child(inspector).finish());
  }

  private static void assertListed(JsonArray tools) {
    assertThat(tools).extracting("name").containsExactly("getOrder", "listRecentOrders");
    assertThat(tools.getObject(1).getString("description")).contains("查询客户最近的订单");
    JsonObject schema = tools.getObject(1).getObject("inputSchema");
    assertThat(schema.getArray("required")).containsExactly("customerId");
    assertThat(schema.getObject("properties").getObject("days")).containsEntry("default", 7);
  }

  private static void assertFirstOrder(String text) {
    assertThat(text).contains("\"amount\":299.90");
    assertThat(Rpc.parse(text))
        .containsEntry("orderNo", "20250115001")
        .containsEntry("status", "SHIPPED")
        .containsEntry("receiverName", "张三 (sample)")
        .containsEntry("receiverPhone", "13800000001");
  }
}
