package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.example.extras.OtherEntry;
import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java EE example, in whichever server a subclass starts. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ExpensesSuite {
  static final String KEYS =
      "path: /assistant\nrun-as: container\napi-key: {alice: sample-key-for-the-alice,"
          + " bob: sample-key-for-the-bob, eve: sample-key-for-the-eve}";

  @TempDir static Path folders;
  static AppServer server;

  private Path deployed;
  String url;
  boolean usesKeys;

  abstract AppServer start(Path folder, boolean hasAgent) throws IOException;

  /** The tests without the agent come first, so that each kind of server starts once. */
  private void needServer(boolean hasAgent) throws IOException {
    if (server == null || server.hasAgent != hasAgent) {
      stop();
      server = start(Files.createTempDirectory(folders, "server"), hasAgent);
    }
  }

  @AfterEach
  void undeploy() throws IOException {
    if (deployed != null) {
      server.undeploy(deployed);
      deployed = null;
    }
  }

  @AfterAll
  static void stop() throws IOException {
    if (server != null) {
      server.close();
      String name = server.getClass().getSimpleName() + (server.hasAgent ? "-agent.log" : ".log");
      AppServer.write(Outside.file("tests/hosts/java-ee/target/" + name), server.process.output());
      server = null;
    }
  }

  /** Deploys a WAR under a name that ends in .war or .ear. */
  void deploy(Archive war, String name) throws IOException {
    needServer(name.startsWith("unchanged"));
    assumeFalse(server instanceof Payara && name.endsWith(".ear"), "Payara Micro deploys no EAR.");
    String context = "/" + name.split("\\.")[0];
    deployed =
        (name.endsWith(".ear") ? war.asEar(context) : war).write(server.folder.resolve(name));
    url = "http://127.0.0.1:" + server.port + context + (usesKeys ? "/assistant" : "/mcp");
    server.deploy(deployed);
  }

  /** Deploys the example without its entry class and our jar, for the agent to serve. */
  void deployUnchanged(Archive war, String name, String identity, String moreTools)
      throws IOException {
    needServer(true);
    usesKeys = identity.equals(KEYS);
    String file =
        new String(Files.readAllBytes(Outside.file("examples-java8/ee-expenses/mcp.yaml")), UTF_8)
            .replace("/expenses", "/unchanged")
            .replace("java:module/", name.endsWith(".ear") ? "java:app/beans/" : "java:module/")
            .replace("application-login: true", identity);
    AppServer.write(server.toolFile, file + moreTools);
    deploy(war.without("McpEntry", "WEB-INF/lib/"), name);
  }

  String credential(String user) {
    byte[] login = (user + ":" + AppServer.PASSWORD).getBytes(UTF_8);
    return usesKeys
        ? "Bearer sample-key-for-the-" + user
        : "Basic " + Base64.getEncoder().encodeToString(login);
  }

  Http as(String user) {
    return Http.to(url).header("Authorization", credential(user));
  }

  String call(String user, String tool, String arguments) {
    return Rpc.text(as(user).call(tool, arguments.replace('\'', '"')).json());
  }

  String task(String user, String tool, String arguments) {
    String id =
        request(user, "tools/call", "name", tool, "'arguments':" + arguments + ",")
            .getString("taskId");
    assertThat(id).isNotNull();
    return Wait.forValue(
        "the task's result",
        () -> {
          JsonObject state = request(user, "tasks/get", "taskId", id, "");
          return state.has("result") ? Rpc.text(state) : null;
        });
  }

  private JsonObject request(String user, String method, String key, String value, String more) {
    String meta =
        "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28',"
            + "'io.modelcontextprotocol/clientInfo':{'name':'suite','version':'1'},"
            + "'io.modelcontextprotocol/clientCapabilities':"
            + "{'extensions':{'io.modelcontextprotocol/tasks':{}}}}";
    String params = "{'" + key + "':'" + value + "'," + more + meta + "}";
    return as(user)
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", method)
        .header("Mcp-Name", value)
        .post(Rpc.request(1, method, params.replace('\'', '"')))
        .json()
        .getObject("result");
  }

  @ParameterizedTest
  @ValueSource(strings = {"expenses.war", "expenses.ear"})
  @Order(1)
  void anEntryClassServesIt(String name) throws IOException {
    deploy(Archive.example(), name);
    checkEverything();
  }

  @ParameterizedTest
  @ValueSource(strings = {"unchanged.war", "unchanged.ear"})
  void theAgentServesIt(String name) throws IOException {
    deployUnchanged(Archive.example(), name, "application-login: true", "");
    checkEverything();

    String module = name.endsWith(".ear") ? "java:app/beans/" : "java:module/";
    String more =
        "  approve_again: {bean: '"
            + module
            + "Approvals', method: approve, writes: true,"
            + " around-call: transaction}\n"
            + "  approve_by_page: {endpoint: 'POST /api/approvals/{id}', writes: true}\n";
    AppServer.write(server.toolFile, new String(Files.readAllBytes(server.toolFile), UTF_8) + more);
    Wait.until(
        "the reload",
        () -> as("alice").call("approve_again", "{\"id\":1}").body().contains("Trade"));
    checkConstraint();
  }

  void checkConstraint() {
    assertThat(call("bob", "approve_by_page", "{'id':1}")).containsPattern("403|denied");
    assertThat(as("alice").call("approve_by_page", "{\"id\":1}").body())
        .doesNotContain("\"isError\":true", "\"error\"");
  }

  void checkEverything() {
    checkOwnRows("alice", "Trade fair", "Site visit");
    checkOwnRows("bob", "Site visit", "Trade fair");
    IntStream.range(0, 60)
        .parallel()
        .forEach(
            i -> {
              String user = i % 2 == 0 ? "alice" : "bob";
              assertThat(i % 3 == 0 ? task(user, "statement", "{}") : call(user, "statement", "{}"))
                  .contains(user, i % 2 == 0 ? "240" : "60");
            });

    assertThat(call("alice", "my_claims", "{}")).doesNotContain("Hotel");
    assertThat(call("alice", "get_claim", "{'id':1}")).contains("Hotel", "240");
    assertThat(task("alice", "get_claim", "{'id':1}")).contains("Hotel", "240");
    assertThat(call("bob", "get_claim", "{'id':1}")).startsWith("Not found");
    assertThat(call("bob", "statement", "{}")).containsPattern("\"issued\":\"\\d{4}-\\d\\d-\\d\\d");
    assertThat(call("bob", "find_purposes", "{'containing':'fair'}")).isEqualTo("[]");

    assertThat(call("bob", "approve_claim", "{'id':2}")).startsWith("Access is denied");
    assertThat(task("bob", "approve_claim", "{'id':2}")).startsWith("Access is denied");
    assertThat(call("bob", "my_claims", "{}")).contains("\"approved\":false");
    task("alice", "approve_claim", "{'id':2}");
    assertThat(call("bob", "my_claims", "{}")).contains("\"approved\":true");

    String yacht = "{'purpose':'Yacht','receipts':[{'item':'Hire','euros':5000}]}";
    assertThat(call("bob", "submit_claim", yacht))
        .isEqualTo("Your claims would exceed 1000 euros.");
    assertThat(task("bob", "submit_claim", yacht))
        .isEqualTo("Your claims would exceed 1000 euros.");
    call("bob", "submit_claim", "{'purpose':'Lunch','receipts':[{'item':'Soup','euros':5}]}");
    assertThat(call("bob", "my_claims", "{}")).contains("Lunch").doesNotContain("Yacht");
  }

  private void checkOwnRows(String user, String own, String others) {
    for (String tool : Arrays.asList("my_claims", "find_purposes")) {
      for (String route : Arrays.asList("", "/sse")) {
        JsonObject outcome =
            RealClient.TYPESCRIPT_2.call(
                url + route, tool, "{}", "Authorization", credential(user));
        assertThat(Rpc.text(outcome)).as(tool + route).contains(own).doesNotContain(others);
      }
      assertThat(task(user, tool, "{}")).contains(own).doesNotContain(others);
    }
  }

  @Test
  @Order(2)
  void otherKindsOfBeanWorkFromAServlet() throws IOException {
    deploy(
        Archive.example()
            .without("McpEntry")
            .add(OtherEntry.class)
            .withLibraryOf("com/example/expenses/web/ClaimResource.class"),
        "other.war");

    assertThat(call("alice", "greet", "{'greeting':'Hello'}")).isEqualTo("Hello alice");
    assertThat(task("bob", "greet", "{'greeting':'Hello'}")).isEqualTo("Hello bob");
    assertThat(task("alice", "report", "{'year':2015}")).isEqualTo("2015 for alice");
    assertThat(task("bob", "report", "{'year':2015}")).contains("needs the role manager");
    assertThat(call("bob", "rename", "{}")).endsWith("was rolled back.");
    assertThat(task("bob", "rename", "{}")).endsWith("was rolled back.");
    assertThat(call("bob", "purpose", "{}")).isEqualTo("Trade fair");
    assertThat(as("bob").post(Rpc.request(1, "tools/list", "{}")).body()).contains("containing");
    assertThat(call("bob", "fill", "{}")).contains("@Stateful", "all callers would share");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Order(3)
  void tenRedeploysLeaveNoThreadOrClassLoader(boolean byAgent) throws IOException {
    for (int round = 0; round < 10; round++) {
      if (byAgent) {
        deployUnchanged(Archive.example(), "unchanged.war", "application-login: true", "");
      } else {
        deploy(Archive.example(), "expenses.war");
      }
      assertThat(call("alice", "find_purposes", "{}")).contains("Trade fair");
      assertThat(task("bob", "get_claim", "{'id':2}")).contains("Train");
      assertThat(round > 0 || loaders() > 0).isTrue();
      undeploy();
    }
    assertThat(server.jcmd("Thread.print")).doesNotContain("\"mcp-graft");
    Wait.until(
        "the last class loader is collected",
        () -> {
          server.reusePools();
          return loaders() == 0;
        });
  }

  /** Each loader that has run a server has its own class of this enum. */
  private static long loaders() {
    return Arrays.stream(server.jcmd("GC.class_histogram").split("\n"))
        .filter(line -> line.endsWith(" io.github.mcpgraft.internal.spec.Effect"))
        .count();
  }
}
