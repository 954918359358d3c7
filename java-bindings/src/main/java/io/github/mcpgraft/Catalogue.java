package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Engine;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Adds and removes tools, resources and prompts while the server runs, and tells clients. Each
 * addition takes effect whole, or throws an {@link IllegalStateException} with every problem. It
 * changes this replica only; notices reach the clients of all that share a store.
 */
public final class Catalogue {
  private final McpServer.Builder builder;
  private final Engine engine;

  Catalogue(McpServer.Builder builder, Engine engine) {
    this.builder = builder;
    this.engine = engine;
  }

  /** Adds the {@link Tool} methods of these objects, with their resources and prompts. */
  public void addTools(Object... objects) {
    add(() -> builder.tools(objects));
  }

  /** Adds one method as a tool. */
  public void addTool(
      String name, Object object, String methodName, Consumer<ToolBuilder> settings) {
    add(() -> builder.tool(name, object, methodName, settings));
  }

  /** Adds a tool whose arguments a hand-written JSON Schema describes. */
  public void addTool(
      String name, String inputSchema, ToolHandler handler, Consumer<ToolBuilder> settings) {
    add(() -> builder.tool(name, inputSchema, handler, settings));
  }

  /** Adds the {@link McpResource} methods of these objects, with their prompts. */
  public void addResources(Object... objects) {
    add(() -> builder.resources(objects));
  }

  /** Adds a resource, or a template of resources. */
  public void addResource(
      String name, String uri, ToolHandler handler, Consumer<ResourceBuilder> settings) {
    add(() -> builder.resource(name, uri, handler, settings));
  }

  /** Adds the {@link McpPrompt} methods of these objects, with their resources. */
  public void addPrompts(Object... objects) {
    add(() -> builder.prompts(objects));
  }

  /** Adds a prompt. */
  public void addPrompt(String name, ToolHandler handler, Consumer<PromptBuilder> settings) {
    add(() -> builder.prompt(name, handler, settings));
  }

  /** Removes a tool, and tells whether there was one. Calls that are running go on. */
  public boolean removeTool(String name) {
    return remove("tool", name);
  }

  /** Removes the resource or template with this URI, and tells whether there was one. */
  public boolean removeResource(String uri) {
    return remove("resource", uri);
  }

  /** Removes a prompt, and tells whether there was one. */
  public boolean removePrompt(String name) {
    return remove("prompt", name);
  }

  /** Tells the clients that subscribe to this URI that its contents have changed. */
  public void resourceChanged(String uri) {
    Object change = Json.object("resource", Objects.requireNonNull(uri, "uri"));
    engine.command("announce", Json.object("change", change));
  }

  private synchronized void add(Runnable enqueue) {
    builder.adding = Thread.currentThread();
    try {
      enqueue.run();
      try {
        builder.toolQueue.enrol();
      } finally {
        builder.offerQueue.enrol();
      }
      builder.registration.publish(engine);
    } finally {
      // If a team's settings threw, what came before them must not join the next addition.
      builder.registration.discard();
      builder.adding = null;
    }
  }

  private synchronized boolean remove(String kind, String name) {
    Object operations = engine.command("remove", Json.object(kind, Objects.requireNonNull(name)));
    if (operations == null) {
      return false;
    }
    Json.<Number>asList(operations)
        .forEach(operation -> builder.registration.remove(operation.intValue()));
    return true;
  }
}
