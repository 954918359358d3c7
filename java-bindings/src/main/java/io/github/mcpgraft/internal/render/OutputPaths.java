package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lists every path that a declared result can show, for people to review. A class is spelt out at
 * its shortest path only, so that the list grows with the classes and not with the ways among them.
 */
final class OutputPaths {
  private final Plans plans;
  private final List<String> paths = new ArrayList<>();
  private final Map<List<Object>, String> firstSeen = new HashMap<>();
  private final Deque<Runnable> pending = new ArrayDeque<>();

  private OutputPaths(Plans plans) {
    this.plans = plans;
  }

  static List<String> of(Plans plans, JavaType row, Slot root) {
    OutputPaths walk = new OutputPaths(plans);
    walk.visit(row, root, "");
    while (!walk.pending.isEmpty()) {
      walk.pending.remove().run();
    }
    return walk.paths;
  }

  private void visit(JavaType declared, Slot slot, String path) {
    JavaType type = DeclaredResult.element(declared, plans.types);
    Plan plan = plans.plan(type.raw, slot);
    String prefix = path.isEmpty() ? "" : path + ".";
    if (plan.kind == Kind.BEAN || plan.kind == Kind.MAP) {
      String earlier = firstSeen.putIfAbsent(Arrays.asList(type, plan.selection, plan.scope), path);
      if (earlier != null) {
        paths.add(path + " (as " + (earlier.isEmpty() ? "the row" : earlier) + ")");
        return;
      }
    }
    if (plan.kind == Kind.BEAN) {
      for (Slot inner : plan.slots) {
        later(inner.property.typeOut(type), inner, prefix + inner.name);
      }
    } else if (plan.kind == Kind.MAP || (plan.kind == Kind.ANY && plan.selection.closed)) {
      visitKeys(plan.kind == Kind.MAP ? type.items() : type, plan, prefix);
    } else if (plan.kind != Kind.OPAQUE) {
      String note =
          slot.treatment.masked ? " (masked)" : slot.treatment.revealed ? " (revealed)" : "";
      paths.add(
          (path.isEmpty() ? "the value" : path)
              + note
              + (plan.byMapper
                  ? " (as the mapper writes it)"
                  : plan.kind == Kind.ANY ? " (any type)" : ""));
    }
  }

  private void visitKeys(JavaType values, Plan plan, String prefix) {
    for (Selection key : plan.selection.children.values()) {
      Slot entry = plans.entry(plan, key.name);
      if (entry.omission == null && !(entry.isGuarded() && entry.isSecret(Kind.STRING))) {
        later(values, entry, prefix + key.name);
      }
    }
    if (!plan.selection.closed) {
      later(values, plans.rootSlot(null, plan.scope.base), prefix + "*");
    }
  }

  private void later(JavaType type, Slot slot, String path) {
    pending.add(() -> visit(type, slot, path));
  }
}
