package io.github.mcpgraft.internal.cli.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds in a list of tools what some version of a well-known client was reported to reject. */
final class SchemaLint {
  private static final int CURSOR_NAME_LENGTH = 60;
  private static final int CURSOR_TOOLS = 40;
  private static final int VS_CODE_TOOLS = 128;

  private final String server;
  private final List<String> faults = new ArrayList<>();

  SchemaLint(String server) {
    this.server = server;
  }

  List<String> check(List<Object> tools) {
    if (tools.isEmpty()) {
      faults.add("This caller may use no tool. Check the key's scopes, and its user's rights.");
    } else if (tools.size() > CURSOR_TOOLS) {
      faults.add(
          String.format(
              "Some versions of Cursor take %d tools, and VS Code %d. Turn on toolSearch() (tool-search: true), or give each key fewer, by scopes.",
              CURSOR_TOOLS, VS_CODE_TOOLS));
    }
    tools.forEach(this::checkTool);
    return faults;
  }

  private void checkTool(Object tool) {
    String name = String.valueOf(Messages.at(tool, "name"));
    flag(!name.matches("[\\w-]+"), name, "Copilot takes only letters, digits, _ and - in a name");
    flag(
        server.length() + name.length() > CURSOR_NAME_LENGTH,
        name,
        "Cursor takes " + CURSOR_NAME_LENGTH + " characters for this name and the server's");
    flag(Messages.text(tool, "description") == null, name, "no description, so the model guesses");
    Object input = Messages.at(tool, "inputSchema");
    flag(!"object".equals(Messages.at(input, "type")), name, "the input schema must be an object");
    checkSchema(name, input);
  }

  /** The JSON parser bounds the depth. */
  private void checkSchema(String path, Object value) {
    if (value instanceof Boolean) {
      flag(true, path, "Gemini rejects a schema that is true or false");
      return;
    }
    Map<String, Object> schema = Messages.object(value);
    Object type = schema.get("type");
    boolean reference = schema.containsKey("$ref");
    boolean union =
        type instanceof List
            || schema.containsKey("anyOf")
            || schema.containsKey("oneOf")
            || schema.containsKey("allOf");
    flag(reference, path, "Gemini rejects $ref; write the type in place");
    flag(union, path, "Claude, Cursor and Gemini mishandle unions; give it one type");
    flag(type == null && !reference && !union, path, "Gemini skips a value with no type");
    flag(
        "array".equals(type) && !schema.containsKey("items"),
        path,
        "VS Code rejects an array without items");
    flag(
        "object".equals(type) && !schema.containsKey("properties"),
        path,
        "OpenAI rejects an object without properties");
    flag(
        schema.containsKey("enum") && !"string".equals(type),
        path,
        "Gemini rejects an enum that is not of strings");
    if (schema.containsKey("items")) {
      checkSchema(path + "[]", schema.get("items"));
    }
    Messages.object(schema.get("properties"))
        .forEach(
            (name, property) -> {
              flag(
                  !name.matches("[\\w.-]{1,64}"),
                  path + "." + name,
                  "Claude takes only 1 to 64 ASCII letters, digits, _, . and - in a property's name");
              checkSchema(path + "." + name, property);
            });
  }

  private void flag(boolean found, String path, String fault) {
    if (found) {
      faults.add(path + ": " + fault + ".");
    }
  }
}
