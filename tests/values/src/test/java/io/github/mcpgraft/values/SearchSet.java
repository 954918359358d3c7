package io.github.mcpgraft.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.mcpgraft.McpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A public set of tools and labelled queries, read from the files that its authors publish. */
final class SearchSet {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern CSV_ROW =
      Pattern.compile("(?:\"((?:[^\"]++|\"\")*+)\"|([^,\\n]*)),([^\\r\\n]*)\\r?(?:\\n|$)");

  final String name;
  final List<String> queries = new ArrayList<>();

  /** For each query, the tools that it needs. */
  final List<Set<String>> answers = new ArrayList<>();

  /** Each tool's description and schema. */
  final Map<String, String[]> tools = new LinkedHashMap<>();

  private SearchSet(String name) {
    this.name = name;
  }

  /** The sets whose files are in a folder. */
  static List<SearchSet> in(Path folder) throws IOException {
    List<SearchSet> sets = new ArrayList<>();
    if (Files.exists(folder.resolve("plugin_des.json"))) {
      sets.add(metaTool(folder));
    }
    if (Files.exists(folder.resolve("BFCL_v4_live_multiple.json"))) {
      sets.add(bfcl(folder));
    }
    if (Files.exists(folder.resolve("tool.jsonl"))) {
      sets.add(sealTools(folder));
    }
    return sets;
  }

  private static SearchSet metaTool(Path folder) throws IOException {
    SearchSet set = new SearchSet("MetaTool");
    JSON.readTree(folder.resolve("plugin_des.json").toFile())
        .fields()
        .forEachRemaining(tool -> set.addTool(tool.getKey(), tool.getValue(), JSON.missingNode()));
    Matcher row =
        CSV_ROW.matcher(
            new String(Files.readAllBytes(folder.resolve("all_clean_data.csv")), UTF_8));
    for (int number = -1; row.find(); number++) {
      if (number % 10 == 0) {
        String query = row.group(1) == null ? row.group(2) : row.group(1).replace("\"\"", "\"");
        set.addQuery(query, Collections.singleton(row.group(3)));
      }
    }
    return set;
  }

  private static SearchSet bfcl(Path folder) throws IOException {
    SearchSet set = new SearchSet("BFCL");
    List<JsonNode> answers = lines(folder.resolve("possible_answer/BFCL_v4_live_multiple.json"));
    for (JsonNode task : lines(folder.resolve("BFCL_v4_live_multiple.json"))) {
      for (JsonNode tool : task.get("function")) {
        set.addTool(
            tool.get("name").asText(), tool.get("description"), tool.at("/parameters/properties"));
      }
      List<String> said = new ArrayList<>();
      for (JsonNode message : task.at("/question/0")) {
        if (message.get("role").asText().equals("user")) {
          said.add(message.get("content").asText());
        }
      }
      List<String> needed = new ArrayList<>();
      answers
          .get(set.queries.size())
          .get("ground_truth")
          .forEach(call -> needed.add(call.fieldNames().next()));
      set.addQuery(String.join(" ", said), needed);
    }
    return set;
  }

  private static SearchSet sealTools(Path folder) throws IOException {
    SearchSet set = new SearchSet("Seal-Tools");
    for (JsonNode tool : lines(folder.resolve("tool.jsonl"))) {
      set.addTool(
          tool.get("api_name").asText(), tool.get("api_description"), tool.get("parameters"));
    }
    for (JsonNode task : lines(folder.resolve("test_out_domain.jsonl"))) {
      set.addQuery(task.get("query").asText(), task.get("calling").findValuesAsText("api"));
    }
    return set;
  }

  private static List<JsonNode> lines(Path file) throws IOException {
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(file.toFile()).readAll();
  }

  /** Of each parameter, only the name and the description are kept. */
  private void addTool(String tool, JsonNode description, JsonNode parameters) {
    ObjectNode schema = JSON.createObjectNode().put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    parameters
        .fields()
        .forEachRemaining(
            parameter ->
                properties
                    .putObject(parameter.getKey())
                    .put("type", "string")
                    .put("description", parameter.getValue().path("description").asText()));
    tools.putIfAbsent(legal(tool), new String[] {description.asText(), schema.toString()});
  }

  private void addQuery(String query, Iterable<String> needed) {
    Set<String> names = new HashSet<>();
    needed.forEach(tool -> names.add(legal(tool)));
    queries.add(query);
    answers.add(names);
  }

  private static String legal(String tool) {
    return tool.replaceAll("[^\\w.-]", "_");
  }

  /** Serves the first so many tools. */
  void addTo(McpServer.Builder builder, int most) {
    tools.entrySet().stream()
        .limit(most)
        .forEach(
            tool ->
                builder.tool(
                    tool.getKey(),
                    tool.getValue()[1],
                    (arguments, context) -> null,
                    t -> t.readOnly().description(tool.getValue()[0])));
  }
}
