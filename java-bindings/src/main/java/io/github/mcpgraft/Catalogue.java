package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.assemble.Assembler;
import io.github.mcpgraft.internal.call.Engine;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.EntryKind;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Adds and removes tools, resources and prompts while the server runs, and tells clients. Each
 * addition takes effect whole, or throws an {@link IllegalStateException} with every problem. It
 * changes this replica only; notices reach the clients of all that share a store.
 *
 * <pre>{@code
 * server.catalogue().addTools(new ReportTools());
 * server.catalogue().removeTool("old_report");
 * }</pre>
 */
public final class Catalogue {
  private final Assembler assembler;
  private final Engine engine;

  Catalogue(Assembler assembler, Engine engine) {
    this.assembler = assembler;
    this.engine = engine;
  }

  /** Adds the {@link Tool} methods of these objects, with their resources and prompts. */
  public void addTools(Object... objects) {
    add(spec -> spec.annotated(EntryKind.TOOL, objects));
  }

  /** Adds one method as a tool. */
  public void addTool(
      String name, Object object, String methodName, Consumer<ToolBuilder> settings) {
    add(spec -> spec.method(name, object, methodName, ToolBuilder.recording(settings)));
  }

  /** Adds a tool whose arguments a hand-written JSON Schema describes. */
  public void addTool(
      String name, String inputSchema, ToolHandler handler, Consumer<ToolBuilder> settings) {
    add(spec -> spec.tool(name, inputSchema, handler, ToolBuilder.recording(settings)));
  }

  /** Adds one of the application's HTTP endpoints as a tool. */
  public void addEndpoint(String name, String endpoint, Consumer<ToolBuilder> settings) {
    add(spec -> spec.endpoint(name, endpoint, ToolBuilder.recording(settings)));
  }

  /** Adds the {@link McpResource} methods of these objects, with their prompts. */
  public void addResources(Object... objects) {
    add(spec -> spec.annotated(EntryKind.RESOURCE, objects));
  }

  /** Adds a resource, or a template of resources. */
  public void addResource(
      String name, String uri, ToolHandler handler, Consumer<ResourceBuilder> settings) {
    add(spec -> spec.resource(name, uri, handler, ResourceBuilder.recording(settings)));
  }

  /** Adds the {@link McpPrompt} methods of these objects, with their resources. */
  public void addPrompts(Object... objects) {
    add(spec -> spec.annotated(EntryKind.PROMPT, objects));
  }

  /** Adds a prompt. */
  public void addPrompt(String name, ToolHandler handler, Consumer<PromptBuilder> settings) {
    add(spec -> spec.prompt(name, handler, PromptBuilder.recording(settings)));
  }

  /** Removes a tool, and tells whether there was one. Calls that are running go on. */
  public boolean removeTool(String name) {
    return assembler.remove(EntryKind.TOOL, name, engine);
  }

  /** Removes the resource or template with this URI, and tells whether there was one. */
  public boolean removeResource(String uri) {
    return assembler.remove(EntryKind.RESOURCE, uri, engine);
  }

  /** Removes a prompt, and tells whether there was one. */
  public boolean removePrompt(String name) {
    return assembler.remove(EntryKind.PROMPT, name, engine);
  }

  /** Tells the clients that subscribe to this URI that its contents have changed. */
  public void resourceChanged(String uri) {
    Object change = Json.object("resource", Objects.requireNonNull(uri, "uri"));
    engine.command("announce", Json.object("change", change));
  }

  private void add(Consumer<CatalogueSpec> entries) {
    CatalogueSpec spec = new CatalogueSpec();
    entries.accept(spec);
    assembler.add(spec, engine);
  }
}
