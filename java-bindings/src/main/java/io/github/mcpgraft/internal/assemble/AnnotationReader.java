package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.internal.javadoc.Javadoc;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.lang.annotation.Annotation;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads {@link Tool}, {@link McpResource} and {@link McpPrompt} into the spec that builders fill.
 */
final class AnnotationReader {
  /** Return types, bare or wrapped, that are not rendered as JSON or say nothing of their value. */
  private static final Pattern NOT_JSON =
      Pattern.compile(
          "((java\\.util\\.Optional|java\\.util\\.concurrent\\.\\w+|reactor\\.core\\.publisher\\.Mono)<)*(java\\.lang\\.(String|Object)|byte\\[]|.*\\.mcpgraft\\.Content)>*");

  private static final String[] TOOL_DESCRIPTIONS = {
    "Tool.description",
    "ApiOperation.value",
    "Operation.summary",
    "ApiOperation.notes",
    "Operation.description"
  };

  private AnnotationReader() {}

  static Class<? extends Annotation> markOf(EntryKind kind) {
    return kind == EntryKind.TOOL
        ? Tool.class
        : kind == EntryKind.RESOURCE ? McpResource.class : McpPrompt.class;
  }

  /** The name of an annotated method's entry. */
  static String nameOf(EntryKind kind, HostObject object, HostMethod method) {
    String declared = (String) Reflect.call(method.annotations().get(markOf(kind)), "name");
    String name = declared.isEmpty() ? method.method.getName() : declared;
    McpTool group = Annotated.ofClass(object.type()).get(McpTool.class);
    boolean prefixed = kind == EntryKind.TOOL && group != null && !group.prefix().isEmpty();
    return prefixed ? group.prefix() + "_" + name : name;
  }

  /** Takes from a method's annotations what the spec does not say yet. */
  static void fill(EntrySpec spec, HostMethod method) {
    Annotated marks = method.annotations();
    Map<String, Object> listing = spec.listing.values;

    if (spec.kind == EntryKind.PROMPT) {
      McpPrompt prompt = marks.get(McpPrompt.class);
      share(spec, prompt.title(), prompt.description(), prompt.scopes(), prompt.asks());
    } else if (spec.kind == EntryKind.RESOURCE) {
      McpResource resource = marks.get(McpResource.class);
      share(spec, resource.title(), resource.description(), resource.scopes(), resource.asks());
      listing.put("uri", resource.uri());
      if (!resource.mimeType().isEmpty()) {
        listing.putIfAbsent("mimeType", resource.mimeType());
      } else if (!NOT_JSON.matcher(method.method.getGenericReturnType().getTypeName()).matches()) {
        listing.putIfAbsent("mimeType", "application/json");
      }
    } else {
      describe(spec, method);
      if (marks.get(Tool.class) != null) {
        fill(spec, marks.get(Tool.class));
      }
    }
  }

  /** Gives a tool its method's own description, unless it has one. */
  static void describe(EntrySpec spec, HostMethod method) {
    Map<String, Object> listing = spec.listing.values;
    listing.computeIfAbsent("description", key -> method.annotations().text(TOOL_DESCRIPTIONS));
    listing.computeIfAbsent("description", key -> Javadoc.ofMethod(method.owner, method.method));
  }

  private static void fill(EntrySpec spec, Tool tool) {
    share(spec, tool.title(), tool.description(), tool.scopes(), tool.asks());
    if (tool.readOnly() && (tool.writes() || tool.destructive())) {
      spec.problems.add("@Tool says that it is read-only, and also that it writes. Keep one.");
    }
    if (spec.effect == null) {
      spec.effect =
          tool.destructive()
              ? Effect.DESTRUCTIVE
              : tool.writes() ? Effect.WRITES : tool.readOnly() ? Effect.READ_ONLY : null;
    }
    if (tool.idempotent()) {
      spec.listing.put("idempotent", true);
    }
    if (tool.task() && spec.task == null) {
      spec.task = EntrySpec.TaskMode.OPTIONAL;
    }
    spec.structured |= tool.structured();
    if (!tool.authority().isEmpty()) {
      spec.authorities.add(tool.authority());
    }
    if (tool.maxConcurrent() != 0 && !spec.policy.has("maxConcurrent")) {
      spec.policy.number("maxConcurrent", "maxConcurrent", tool.maxConcurrent(), 1);
    }
  }

  private static void share(
      EntrySpec spec, String title, String description, String[] scopes, boolean asks) {
    spec.listing.values.computeIfAbsent("title", key -> title.isEmpty() ? null : title);
    spec.listing.values.computeIfAbsent(
        "description", key -> description.isEmpty() ? null : description);
    spec.addScopes(scopes);
    if (asks) {
      spec.listing.put("asks", true);
    }
  }
}
