package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.internal.javadoc.Javadoc;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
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

  private AnnotationReader() {}

  static Class<? extends Annotation> markOf(EntryKind kind) {
    return kind == EntryKind.TOOL
        ? Tool.class
        : kind == EntryKind.RESOURCE ? McpResource.class : McpPrompt.class;
  }

  /** The name of an annotated method's entry. */
  static String nameOf(EntryKind kind, HostObject object, HostMethod method) {
    String declared = method.annotations().text(markOf(kind).getSimpleName() + ".name");
    McpTool group =
        kind == EntryKind.TOOL ? Annotated.ofClass(object.type()).get(McpTool.class) : null;
    return (group == null || group.prefix().isEmpty() ? "" : group.prefix() + "_")
        + (declared == null ? method.method.getName() : declared);
  }

  /** Takes from a method's annotations what the spec does not say yet. */
  static void fill(EntrySpec spec, HostMethod method) {
    Annotated marks = method.annotations();
    Map<String, Object> listing = spec.listing.values;
    String mark = markOf(spec.kind).getSimpleName();
    listing.computeIfAbsent("title", key -> marks.text(mark + ".title"));
    listing.computeIfAbsent("description", key -> marks.text(mark + ".description"));
    if (spec.kind == EntryKind.PROMPT) {
      share(spec, marks.get(McpPrompt.class).scopes(), marks.get(McpPrompt.class).asks());
    } else if (spec.kind == EntryKind.RESOURCE) {
      McpResource resource = marks.get(McpResource.class);
      share(spec, resource.scopes(), resource.asks());
      listing.put("uri", resource.uri());
      if (!resource.mimeType().isEmpty()) {
        listing.putIfAbsent("mimeType", resource.mimeType());
      } else if (!NOT_JSON.matcher(method.method.getGenericReturnType().getTypeName()).matches()) {
        listing.putIfAbsent("mimeType", "application/json");
      }
    } else {
      listing.computeIfAbsent(
          "description",
          key ->
              marks.text(
                  "ApiOperation.value",
                  "Operation.summary",
                  "ApiOperation.notes",
                  "Operation.description"));
      listing.computeIfAbsent("description", key -> Javadoc.ofMethod(method.owner, method.method));
      if (marks.get(Tool.class) != null) {
        fill(spec, marks.get(Tool.class));
      }
    }
  }

  private static void fill(EntrySpec spec, Tool tool) {
    share(spec, tool.scopes(), tool.asks());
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

  private static void share(EntrySpec spec, String[] scopes, boolean asks) {
    spec.addScopes(scopes);
    if (asks) {
      spec.listing.put("asks", true);
    }
  }
}
