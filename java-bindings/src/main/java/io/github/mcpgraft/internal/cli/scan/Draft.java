package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Writes the tool file around its tools. */
final class Draft {
  static final String SCHEMA = "tool-file.schema.json";
  static final String KEYS = "mcp-keys.json";

  /** Some clients take no more. */
  private static final int PORTABLE_TOOLS = 40;

  private Draft() {}

  static String of(
      Host host,
      IdentityDraft identity,
      Envelopes envelopes,
      ToolDraft tools,
      List<Candidate> all) {
    List<String> lines = new ArrayList<>();
    Collections.addAll(
        lines,
        "# yaml-language-server: $schema=" + SCHEMA,
        "# Drafted by scan, from names and calls. Read each tool that is on before others get a key.",
        "version: 1");
    if (host.isWar) {
      Collections.addAll(
          lines,
          "",
          "# Where the container runs several applications, this one's context path:",
          "# application: /shop");
    }
    if (!identity.usesLogin) {
      Collections.addAll(
          lines,
          "",
          "# A key's name is its user's name: java -jar mcp-graft.jar key add NAME",
          "api-key-file: " + KEYS);
    }
    lines.add("");
    lines.addAll(identity.lines);
    Collections.addAll(
        lines,
        "",
        "# Who may use the tools that write, once you turn some on:",
        "# allow-writes: [NAME]",
        "# application-decides-writes: true # Or leave that to the application, for endpoints.");
    if (all.stream().filter(Candidate::isOn).count() > PORTABLE_TOOLS) {
      Collections.addAll(
          lines,
          "",
          "# True lists a search in place of the tools, for clients that take few.",
          "tool-search: false");
    }
    List<String> entries = new ArrayList<>();
    section("Reads.", all, Candidate::isOn, tools, entries);
    section(
        "Reads that need a decision first.", all, it -> it.reads() && !it.isOn(), tools, entries);
    section(
        "Writes. To turn one on, delete its last line and set allow-writes.",
        all,
        it -> !it.reads(),
        tools,
        entries);
    lines.addAll(envelopes.lines());
    Collections.addAll(lines, "", "tools:");
    lines.addAll(entries);
    return String.join("\n", lines) + "\n";
  }

  private static void section(
      String heading,
      List<Candidate> all,
      Predicate<Candidate> wanted,
      ToolDraft tools,
      List<String> lines) {
    if (all.stream().anyMatch(wanted)) {
      Collections.addAll(lines, "", "  # ==== " + heading);
    }
    all.stream()
        .filter(wanted)
        .forEach(
            candidate ->
                Application.reading(
                    candidate.toString(), () -> lines.addAll(tools.write(candidate))));
  }
}
