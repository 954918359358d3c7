package io.github.mcpgraft.platforms;

import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;

/** The tool that the probes serve. */
public final class Greeter {
  @Tool(description = "Greet somebody", readOnly = true)
  public String greet(@ToolParam(name = "name", description = "Whom to greet") String name) {
    return "Hello, " + name + "!";
  }
}
