package io.github.mcpgraft;

import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.invoke.Registration;
import java.lang.reflect.Method;
import java.util.regex.Pattern;

/**
 * How a tool meets the protocol: hints, headers and tasks.
 *
 * @param <B> the builder
 */
public abstract class ToolListing<B extends ToolListing<B>> extends Listing<B> {
  private static final Pattern LEGAL_NAME = Pattern.compile("[A-Za-z0-9_.-]{1,128}");

  /** Clients put the server's name in front, and then allow about 60 characters. */
  private static final int LONGEST_PORTABLE_NAME = 40;

  ToolListing() {}

  /** Hints that the tool reaches only this service's own data, and not the outside world. */
  public B closedWorld() {
    definition.put("closedWorld", true);
    return self();
  }

  /**
   * Has clients repeat an argument in the header {@code Mcp-Param-NAME}, for proxies to route by.
   */
  public B mirror(String argument, String name) {
    section("mirrors").put(argument, name);
    return self();
  }

  /**
   * Runs as a task for clients that support tasks, as every tool of {@link McpServer#async} does.
   */
  public B task() {
    definition.put("task", "optional");
    return self();
  }

  /** Runs only as a task, so that other clients cannot call it. */
  public B taskRequired() {
    definition.put("task", "required");
    return self();
  }

  /** Answers directly, even under {@link McpServer#async}. */
  public B noTask() {
    definition.put("task", "never");
    return self();
  }

  @Override
  Procedure prepare(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    if (registration.async) {
      definition.putIfAbsent("task", "optional");
    }
    if (!LEGAL_NAME.matcher(name).matches()) {
      registration.problem(
          "\""
              + name
              + "\" cannot name a tool. Use up to 128 ASCII letters, digits, _ and -, with @Tool(name = ...) or tool(name, ...).");
    } else if (name.length() > LONGEST_PORTABLE_NAME || name.contains(".")) {
      Log.MAIN.warn(
          "Some clients will reject the tool name "
              + name
              + ". Keep it to "
              + LONGEST_PORTABLE_NAME
              + " letters, digits, _ and -.");
    }
    return super.prepare(registration, name, target, method, procedure);
  }
}
