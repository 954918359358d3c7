package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.ToolHandler;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tools, resources and prompts that are added together: at registration, or while running. */
public final class CatalogueSpec {
  public final List<EntrySpec> entries = new ArrayList<>();

  /** Further settings for entries that are declared elsewhere, by kind and name. */
  public final Map<EntryKind, Map<String, Consumer<EntrySpec>>> amendments =
      new EnumMap<>(EntryKind.class);

  public CatalogueSpec() {
    for (EntryKind kind : EntryKind.values()) {
      amendments.put(kind, new LinkedHashMap<>());
    }
  }

  /** Adds the annotated methods of objects, each of which must have one of this kind. */
  public void annotated(EntryKind kind, Object... objects) {
    for (Object object : objects) {
      entries.add(new EntrySpec(kind, null, object));
    }
  }

  /** Adds a method as a tool. */
  public void method(String name, Object object, String methodName, Consumer<EntrySpec> settings) {
    add(EntryKind.TOOL, name, object, settings).methodName = String.valueOf(methodName);
  }

  /** Adds a tool whose schema is written by hand. */
  public void tool(String name, String schema, ToolHandler handler, Consumer<EntrySpec> settings) {
    add(EntryKind.TOOL, name, handler, settings).schema = String.valueOf(schema);
  }

  /** Adds one of the application's HTTP endpoints as a tool. */
  public void endpoint(String name, String endpoint, Consumer<EntrySpec> settings) {
    add(EntryKind.TOOL, name, new EndpointSpec(endpoint), settings);
  }

  public void resource(String name, String uri, ToolHandler handler, Consumer<EntrySpec> settings) {
    add(EntryKind.RESOURCE, name, handler, settings).listing.put("uri", String.valueOf(uri));
  }

  public void prompt(String name, ToolHandler handler, Consumer<EntrySpec> settings) {
    add(EntryKind.PROMPT, name, handler, settings);
  }

  public void amend(EntryKind kind, String name, Consumer<EntrySpec> settings) {
    amendments.get(kind).merge(name, settings, Consumer::andThen);
  }

  private EntrySpec add(EntryKind kind, String name, Object target, Consumer<EntrySpec> settings) {
    EntrySpec entry = new EntrySpec(kind, String.valueOf(name), target);
    entry.settings = settings;
    entries.add(entry);
    return entry;
  }
}
