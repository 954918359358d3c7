package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.InputRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What one tool, resource or prompt lays open. */
final class SurfaceEntry {
  final EntryKind kind;

  /** What the engine was told of it. */
  final Map<String, Object> definition;

  /** Guards that Java applies and the engine's policy does not show, such as "authority admin". */
  final List<String> guards = new ArrayList<>();

  /** Every path that can come back, such as {@code dept.deptName}, each with any note on it. */
  Supplier<Collection<String>> outputs = Collections::emptyList;

  /** Made before the method's signature, which rearranges the tree of input paths. */
  SurfaceEntry(Draft draft) {
    EntrySpec spec = draft.spec;
    kind = spec.kind;
    definition = draft.definition;
    spec.authorities.forEach(authority -> guards.add("authority " + authority));
    spec.enforcedElsewhere.forEach(
        mark -> guards.add("enforced elsewhere @" + mark.getSimpleName()));
    spec.resultChecks.forEach(check -> guards.add("result check"));
    spec.inputs.mayBeEmpty.forEach(property -> guards.add("may be empty " + property));
    spec.inputs.root.children.forEach(this::addSupplied);
    // Numbered, since wording is no part of the surface and equal lines would merge.
    for (int i = 1; i <= spec.preconditions.size(); i++) {
      guards.add("precondition " + i);
    }
  }

  private void addSupplied(String path, InputRule rule) {
    if (rule.fixed) {
      guards.add("fixed " + path);
    }
    if (rule.fromCall != null) {
      guards.add("fromCaller " + path);
    }
    rule.children.forEach((name, inner) -> addSupplied(path + "." + name, inner));
  }
}
