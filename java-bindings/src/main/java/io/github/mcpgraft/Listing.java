package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.invoke.Registration;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What tools, resources and prompts alike can tell a client.
 *
 * @param <B> the builder
 */
public abstract class Listing<B extends Listing<B>> extends ToolHosting<B> {
  Listing() {}

  /** Adds an icon, at an {@code https:} or {@code data:} URI. */
  public B icon(String uri, String mimeType) {
    addIcon(definition, uri, mimeType);
    return self();
  }

  /** Adds to its {@code _meta}, as MCP Apps needs. The value is made of maps, lists and scalars. */
  public B meta(String key, Object value) {
    section("meta").put(key, value);
    return self();
  }

  /**
   * It may ask the client questions, and is safe to run again up to each; see {@link
   * McpContext#ask}.
   */
  public B asks() {
    definition.put("asks", true);
    return self();
  }

  static void addIcon(Map<String, Object> owner, String uri, String mimeType) {
    Json.asList(owner.computeIfAbsent("icons", key -> new ArrayList<>()))
        .add(Json.object("src", String.valueOf(uri), "mimeType", mimeType));
  }

  final Map<String, Object> section(String name) {
    return Json.asObject(definition.computeIfAbsent(name, key -> new LinkedHashMap<>()));
  }

  @Override
  Procedure prepare(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    Procedure withEndings = new ProtocolProcedure(procedure, definition.containsKey("outputModel"));
    return super.prepare(registration, name, target, method, withEndings);
  }
}
