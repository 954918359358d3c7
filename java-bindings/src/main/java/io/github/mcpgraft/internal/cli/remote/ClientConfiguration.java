package io.github.mcpgraft.internal.cli.remote;

import com.fasterxml.jackson.jr.ob.JSON;
import io.github.mcpgraft.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What to paste into each client. It shows where a secret goes, and never the secret. */
final class ClientConfiguration {
  private final String name;
  private final String url;
  private final Map<String, String> headers = new LinkedHashMap<>();

  ClientConfiguration(String name, URI url, Set<String> headerNames) {
    this.name = name;
    this.url = Remote.withoutQuery(url);
    headerNames.forEach(header -> headers.put(header, "YOUR_VALUE"));
    if (headers.containsKey(Remote.KEY_HEADER)
        || String.valueOf(url.getRawQuery()).matches("(?i).*api_?key=.*")) {
      headers.put(Remote.KEY_HEADER, "YOUR_KEY");
    }
  }

  String text() throws IOException {
    Object sent = headers.isEmpty() ? null : headers;
    return section("Claude Code", claudeCode())
        + section("Claude Desktop: claude_desktop_config.json", file("mcpServers", relay()))
        + section(
            "Cursor: .cursor/mcp.json",
            file("mcpServers", Json.object("url", url, "headers", sent)))
        + section(
            "VS Code: .vscode/mcp.json",
            file("servers", Json.object("type", "http", "url", url, "headers", sent)));
  }

  private String claudeCode() {
    StringBuilder command = new StringBuilder("claude mcp add --transport http ");
    command.append(name).append(" '").append(url.replace("'", "%27")).append('\'');
    headers.forEach((header, value) -> command.append(" --header '" + header + ": " + value + "'"));
    return command.toString();
  }

  /** Full paths, since a desktop program has neither the shell's PATH nor its folder. */
  private Map<String, Object> relay() {
    URI jar = URI.create(getClass().getProtectionDomain().getCodeSource().getLocation().toString());
    List<String> arguments =
        new ArrayList<>(Arrays.asList("-jar", Paths.get(jar).toString(), "stdio", url));
    Map<String, String> others = new LinkedHashMap<>(headers);
    String key = others.remove(Remote.KEY_HEADER);
    others.forEach((header, value) -> arguments.add("--header=" + header + ": " + value));
    return Json.object(
        "command",
        Paths.get(System.getProperty("java.home"), "bin", "java").toString(),
        "args",
        arguments,
        "env",
        key == null ? null : Json.object(Remote.KEY_VARIABLE, key));
  }

  private String file(String list, Map<String, Object> server) throws IOException {
    return JSON.std
        .with(JSON.Feature.PRETTY_PRINT_OUTPUT)
        .asString(Json.object(list, Json.object(name, server)));
  }

  private static String section(String title, String text) {
    return String.format("%n# %s%n%s%n", title, text);
  }
}
