package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Scope;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Holds a team's paths against the declared types, and finds the secrets that those can reach. */
public final class OutputCheck {
  private final Plans plans;
  private final TypeModel types;
  private final Set<List<Object>> visited = new HashSet<>();
  private final Set<String> withheld = new TreeSet<>();

  /** A check over one server's plans. */
  public OutputCheck(Plans plans) {
    this.plans = plans;
    types = plans.types;
  }

  /** Reports each path that names no property, or one that cannot be shown. */
  public void paths(JavaType type, Selection selection, String verb, Consumer<String> problems) {
    paths(type, selection, types.root, verb + " names \"", "", problems);
  }

  /** Reports what is wrong with a tool's result and its paths, and notes what is withheld of it. */
  public void result(Results results, Selection selection, Consumer<String> problems) {
    JavaType row = results.declared.row;
    row(row, results.root, problems);
    Selection inRow = new Selection();
    inRow.closed = selection.closed;
    inRow.children.putAll(selection.children);
    // A name that is the row's too is checked against the row.
    inRow
        .children
        .values()
        .removeIf(
            node ->
                results.declared.besideNames.contains(Names.fold(node.name))
                    && (types.kind(row.raw) != Kind.BEAN
                        || find(types.bean(row.raw), node.name) == null));
    paths(row, inRow, results.root.scope, "outputs names \"", "", problems);
    findWithheld(row, results.root);
  }

  private void paths(
      JavaType declared,
      Selection selection,
      Scope scope,
      String opening,
      String path,
      Consumer<String> problems) {
    JavaType type = DeclaredResult.element(declared, types);
    Kind kind = types.kind(type.raw);
    for (Selection node : selection.children.values()) {
      String here = opening + path + node.name + "\", but ";
      if (kind == Kind.MAP) {
        paths(type.items(), node, scope.base, opening, path + node.name + ".", problems);
      } else if (kind == Kind.BEAN) {
        Bean bean = types.bean(type.raw, scope);
        Property property = find(bean, node.name);
        if (property == null && plans.plan(type.raw, selection, scope).byMapper) {
          // Nobody can tell which keys the mapper's own code will write.
          continue;
        }
        String fault =
            property == null ? bean.lacks(node.name) : fault(type, property, selection, node, path);
        if (fault != null) {
          problems.accept(here + fault);
        } else {
          paths(
              property.typeOut(type),
              node,
              property.scope,
              opening,
              path + node.name + ".",
              problems);
        }
      } else if (kind != Kind.ANY) {
        boolean mayBeJson = path.isEmpty() && kind == Kind.STRING;
        String other = mayBeJson ? ", or add rows(Map.class) if the text is JSON." : ".";
        problems.accept(here + type + " has no properties. Remove the path" + other);
      }
    }
  }

  private static Property find(Bean bean, String name) {
    for (Property property : bean.properties) {
      boolean same =
          Names.fold(property.javaName).equals(Names.fold(name))
              || Names.fold(property.name).equals(Names.fold(name));
      if (same && (property.source() != null || property.mapped.writer != null)) {
        return property;
      }
    }
    return null;
  }

  private String fault(
      JavaType owner, Property property, Selection selection, Selection node, String path) {
    String member = owner.raw.getSimpleName() + "." + property.javaName;
    JavaType held = DeclaredResult.element(property.typeOut(owner), types);
    Kind kind = types.kind(held.raw);
    if ((node.treatment.masked || node.treatment.labels != null)
        && !kind.isScalar()
        && kind != Kind.ANY) {
      String fix = "Name one of its properties.";
      return member + " is a " + held + ", and masks and labels fit single values. " + fix;
    }
    if (!node.named && !node.treatment.revealed) {
      return null;
    }
    Plans.Omission omission = plans.omission(owner.raw, property, selection);
    String reveal = "reveal(\"" + path + node.name + "\") or mask(...) to show it.";
    if (omission == Plans.Omission.IGNORED || omission == Plans.Omission.MARKED) {
      return "the host's annotations keep " + member + " out of JSON. Remove the path.";
    } else if (omission == Plans.Omission.SECRET) {
      return member + " is treated as a secret. Add " + reveal;
    } else if (omission == Plans.Omission.SERIALIZER) {
      return member
          + " has a serializer that the host's mapper does not run, and that may hide part of it. Add a converter, "
          + reveal;
    }
    Plan plan = plans.plan(held.raw, node, property.scope);
    if (plan.kind != Kind.OPAQUE || property.mapped.writer != null) {
      return null;
    }
    return plan.filtered
        ? member
            + " is under a @JsonFilter that the mapper does not have. Name each property to show with outputs(...) or a view."
        : member + " is a " + opaque(held);
  }

  private String opaque(JavaType type) {
    String name = type.raw.getSimpleName();
    String fix = "Add converter(" + name + ".class, ...)";
    if (types.isMarkedHidden(type.raw)) {
      String cause =
          ", which is ignored, or has a serializer that the host's mapper does not run. ";
      return type + cause + fix + ".";
    }
    if (types.kind(type.raw) == Kind.BEAN) {
      fix += ", or name its properties with outputs(...) or a view.";
      return type + ", a library's class whose getters may give anything. " + fix;
    }
    return type + ", which cannot be shown as JSON. " + fix + ".";
  }

  /** Reports a row that the host's mapper filters, unless an allow-list takes that one's place. */
  public void filter(JavaType row, Consumer<String> problems) {
    filter(row, plans.plan(row.raw, null, types.root), problems);
  }

  private static boolean filter(JavaType row, Plan plan, Consumer<String> problems) {
    if (plan.filtered) {
      problems.accept(
          String.format(
              "it returns %s, whose @JsonFilter the mapper does not have."
                  + " Name the properties to show with view(%s.class, ...) or a tool's outputs(...).",
              row, row.raw.getSimpleName()));
    }
    return plan.filtered;
  }

  /** Reports a row of which nothing could be shown. */
  private void row(JavaType row, Slot root, Consumer<String> problems) {
    Plan plan = plans.plan(row.raw, root);
    if (plan.kind == Kind.OPAQUE && !filter(row, plan, problems)) {
      problems.accept("it returns " + opaque(row));
    } else if (plan.kind == Kind.BEAN && !plan.selection.closed && plan.tagged == null) {
      List<String> fields = new ArrayList<>();
      for (Property property : plan.bean.properties) {
        if (property.open || property.hidden) {
          return;
        }
        fields.add(property.javaName);
      }
      if (!fields.isEmpty()) {
        problems.accept(
            String.format(
                "it returns %s, which has no getters. Name the fields to show with outputs(...): %s.",
                row, Names.list(fields)));
      }
    }
  }

  /** Notes the properties that would be withheld from a result of this type. */
  private void findWithheld(JavaType row, Slot root) {
    Deque<JavaType> pending = new ArrayDeque<>();
    Deque<Slot> slots = new ArrayDeque<>();
    pending.add(row);
    slots.add(root);
    while (!pending.isEmpty()) {
      JavaType type = DeclaredResult.element(pending.remove(), types);
      Slot place = slots.remove();
      Plan plan = plans.plan(type.raw, place);
      if (!visited.add(Arrays.asList(type, place.selection, place.scope))) {
        continue;
      }
      if (plan.kind == Kind.MAP) {
        pending.add(type.items());
        slots.add(plans.rootSlot(null, place.scope.base));
      } else if (plan.kind == Kind.BEAN) {
        String owner = plan.type.getSimpleName() + ".";
        for (Slot slot : plan.slots) {
          JavaType held = slot.property.typeOut(type);
          Class<?> element = DeclaredResult.element(held, types).raw;
          if (slot.writer == null && plans.plan(element, slot).kind == Kind.OPAQUE) {
            withheld.add(owner + slot.property.javaName + " (" + element.getSimpleName() + ")");
          }
          pending.add(held);
          slots.add(slot);
        }
        for (Property property : plan.bean.properties) {
          if (plan.withheld.containsKey(property.name) && !property.hidden) {
            withheld.add(owner + property.javaName);
          }
        }
      }
    }
  }

  /** The properties found to be withheld since this was last asked. */
  public List<String> takeWithheld() {
    List<String> found = new ArrayList<>(withheld);
    withheld.clear();
    return found;
  }
}
