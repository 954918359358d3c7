package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.github.mcpgraft.support.InProcessFixture;
import java.util.Map;

/** The shared fixture, with short ways to read schemas. */
abstract class Served extends InProcessFixture {
  static final ObjectMapper JSON = new ObjectMapper();

  /** What a call says beside its result, in a second text; empty if it says nothing. */
  String note(String tool, String arguments) {
    Object blocks = client.call(tool, arguments.replace('\'', '"')).result().get("content");
    return JSON.valueToTree(blocks).path(1).path("text").asText();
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
