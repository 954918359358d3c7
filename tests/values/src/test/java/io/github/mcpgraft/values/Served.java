package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** One server at a time, and short ways to call it. JSON is written with single quotes. */
abstract class Served {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Logger LOG = Logger.getLogger("mcpgraft");

  final List<LogRecord> log = new CopyOnWriteArrayList<>();
  InProcessClient client;

  private McpServer server;
  private final Handler recorder =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          log.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  @BeforeEach
  void recordLog() {
    LOG.setUseParentHandlers(false);
    LOG.setLevel(Level.INFO);
    LOG.addHandler(recorder);
  }

  @AfterEach
  void stop() {
    closeServer();
    LOG.removeHandler(recorder);
  }

  private void closeServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  void serve(Consumer<McpServer.Builder> settings) {
    closeServer();
    client = new InProcessClient();
    McpServer.Builder builder =
        McpServer.sync(client).allowAnonymous().allowWrites("anonymous").rateLimit(1_000_000);
    settings.accept(builder);
    server = builder.register();
    server.start();
  }

  /** Serves one method as the tool "it". It is read-only unless the settings say otherwise. */
  void serve(Object target, String method, Consumer<ToolBuilder> settings) {
    serve(b -> b.tool("it", target, method, t -> settings.accept(t.readOnly())));
  }

  /** Serves a tool "it" that returns this value, with nothing known of its type. */
  void serveValue(Object value, Consumer<McpServer.Builder> settings) {
    serve(
        b ->
            settings.accept(
                b.tool("it", "{\"type\":\"object\"}", (arguments, context) -> value, t -> {})));
  }

  String rendered(Object value) {
    serveValue(value, b -> {});
    return call("it", "{}");
  }

  String problems(Consumer<McpServer.Builder> settings) {
    IllegalStateException refusal =
        catchThrowableOfType(IllegalStateException.class, () -> serve(settings));
    assertThat(refusal).as("a refusal to register").isNotNull();
    return refusal.getMessage();
  }

  /** The text of a call that succeeds, with single quotes for double ones. */
  String call(String tool, String arguments) {
    InProcessClient.Result result = client.call(tool, arguments.replace('\'', '"'));
    assertThat(result.isError()).as("%s", result).isFalse();
    return result.text().replace('"', '\'');
  }

  /** What a call says beside its result, in a second text; empty if it says nothing. */
  String note(String tool, String arguments) {
    Object blocks = client.call(tool, arguments.replace('\'', '"')).result().get("content");
    return JSON.valueToTree(blocks).path(1).path("text").asText();
  }

  /** The text of a call that fails. */
  String failure(String tool, String arguments) {
    InProcessClient.Result result = client.call(tool, arguments.replace('\'', '"'));
    assertThat(result.isError()).as("%s", result).isTrue();
    return result.text();
  }

  JsonNode listed(String tool) {
    for (Map<String, Object> entry : client.listTools()) {
      if (tool.equals(entry.get("name"))) {
        return JSON.valueToTree(entry);
      }
    }
    throw new AssertionError("No tool " + tool);
  }

  /** The schema of a dotted path of properties; the whole input schema if it is empty. */
  JsonNode schema(String tool, String path) {
    JsonNode node = listed(tool).get("inputSchema");
    for (String step : path.isEmpty() ? new String[0] : path.split("\\.")) {
      node = (node.has("items") ? node.get("items") : node).path("properties").path(step);
    }
    return node;
  }

  Iterable<String> names(String tool, String path) {
    JsonNode node = schema(tool, path);
    return (node.has("items") ? node.get("items") : node).path("properties")::fieldNames;
  }

  String required(String tool, String path) {
    return schema(tool, path).path("required").toString().replaceAll("[\\[\\]\"]", "");
  }

  static void assertFits(JsonNode schema, JsonNode value) {
    assertThat(
            JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                .getSchema(schema)
                .validate(value))
        .as("%s against %s", value, schema)
        .isEmpty();
  }
}
