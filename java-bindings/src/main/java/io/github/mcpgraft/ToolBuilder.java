package io.github.mcpgraft;

import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.javadoc.Javadoc;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;

/** Describes and shapes one tool. */
public final class ToolBuilder extends ToolResults<ToolBuilder> {
  ToolBuilder(Values values) {
    super(values);
  }

  /** Takes from a method's annotations what the entry class has not said. */
  void annotate(HostMethod method) {
    Annotated annotations = method.annotations();
    String description =
        annotations.text(
            "Tool.description",
            "ApiOperation.value",
            "Operation.summary",
            "ApiOperation.notes",
            "Operation.description");
    if (description == null && !definition.containsKey("description")) {
      description = Javadoc.ofMethod(method.owner, method.method);
    }
    if (description != null) {
      definition.putIfAbsent("description", description);
    }
    Tool tool = annotations.get(Tool.class);
    if (tool == null) {
      return;
    }
    if (!tool.title().isEmpty()) {
      definition.putIfAbsent("title", tool.title());
    }
    if (tool.readOnly() && (tool.writes() || tool.destructive())) {
      rules.problems.add("@Tool says that it is read-only, and also that it writes. Keep one.");
    }
    if (effect == null) {
      effect =
          tool.destructive()
              ? "destructive"
              : tool.writes() ? "writes" : tool.readOnly() ? "readOnly" : null;
    }
    if (tool.idempotent()) {
      idempotent();
    }
    if (tool.asks()) {
      asks();
    }
    if (tool.task() && !definition.containsKey("task")) {
      task();
    }
    if (tool.structured()) {
      structured();
    }
    if (!tool.authority().isEmpty()) {
      requiresAuthority(tool.authority());
    }
    if (tool.scopes().length > 0) {
      scopes(tool.scopes());
    }
    if (tool.maxConcurrent() != 0 && !policy.containsKey("maxConcurrent")) {
      maxConcurrent(tool.maxConcurrent());
    }
  }
}
