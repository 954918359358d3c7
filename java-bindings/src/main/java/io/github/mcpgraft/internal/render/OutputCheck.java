package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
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
    paths(type, selection, verb + " names \"", "", problems);
  }

  private void paths(
      JavaType declared,
      Selection selection,
      String opening,
      String path,
      Consumer<String> problems) {
    JavaType type = DeclaredResult.element(declared, types);
    Kind kind = types.kind(type.raw);
    for (Selection node : selection.children.values()) {
      String here = opening + path + node.name + "\", but ";
      if (kind == Kind.MAP) {
        paths(type.items(), node, opening, path + node.name + ".", problems);
      } else if (kind == Kind.BEAN) {
        Bean bean = types.bean(type.raw);
        Property property = find(bean, node.name);
        String fault =
            property == null ? bean.lacks(node.name) : fault(type, property, selection, node, path);
        if (fault != null) {
          problems.accept(here + fault);
        } else {
          paths(property.typeOut(type), node, opening, path + node.name + ".", problems);
        }
      } else if (kind != Kind.ANY) {
        problems.accept(
            here
                + type
                + " has no properties. Remove the path"
                + (path.isEmpty() && kind == Kind.STRING
                    ? ", or add rows(Map.class) if the text is JSON."
                    : "."));
      }
    }
  }

  private static Property find(Bean bean, String name) {
    for (Property property : bean.properties) {
      boolean same =
          Names.fold(property.javaName).equals(Names.fold(name))
              || Names.fold(property.name).equals(Names.fold(name));
      if (same && property.source() != null) {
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
      return member
          + " is a "
          + held
          + ", and masks and labels fit single values. Name one of its properties.";
    }
    if (!node.named && !node.treatment.revealed) {
      return null;
    }
    Plans.Omission omission = plans.omission(owner.raw, property, selection);
    String reveal = "reveal(\"" + path + node.name + "\") or mask(...) to show it.";
    if (omission == Plans.Omission.IGNORED) {
      return "the host's annotations keep " + member + " out of JSON. Remove the path.";
    } else if (omission == Plans.Omission.SECRET) {
      return member + " is treated as a secret. Add " + reveal;
    } else if (omission == Plans.Omission.SERIALIZER) {
      return member
          + " has a serializer of the host's, which may hide part of it. Add a converter, "
          + reveal;
    } else if (omission == Plans.Omission.FILTERED) {
      return member
          + " is under a @JsonFilter, which is not applied. Name each property to show with outputs(...) or a view.";
    }
    return kind == Kind.OPAQUE ? member + " is a " + opaque(held) : null;
  }

  private static String opaque(JavaType type) {
    String name = type.raw.getSimpleName();
    return type + ", which cannot be shown as JSON. Add converter(" + name + ".class, ...).";
  }

  /** Reports a row that the host's mapper filters, unless an allow-list takes that one's place. */
  public void filter(JavaType row, Selection selection, Consumer<String> problems) {
    Kind kind = types.kind(row.raw);
    if ((kind == Kind.BEAN || kind == Kind.MAP)
        && plans.isFiltered(row.raw)
        && !plans.plan(row.raw, plans.rootSlot(selection).selection).selection.closed) {
      problems.accept(
          "it returns "
              + row
              + ", whose @JsonFilter is not applied. Name the properties to show with view("
              + row.raw.getSimpleName()
              + ".class, ...) or a tool's outputs(...).");
    }
  }

  /** Reports a row of which nothing could be shown. */
  public void row(JavaType row, Selection selection, Consumer<String> problems) {
    filter(row, selection, problems);
    Plan plan = plans.plan(row.raw, plans.rootSlot(selection).selection);
    if (plan.kind == Kind.OPAQUE) {
      problems.accept("it returns " + opaque(row));
    } else if (plan.kind == Kind.BEAN && !plan.selection.closed) {
      List<String> fields = new ArrayList<>();
      for (Property property : types.bean(plan.type).properties) {
        if (property.shown) {
          return;
        }
        fields.add(property.javaName);
      }
      if (!fields.isEmpty()) {
        problems.accept(
            "it returns "
                + row
                + ", which has no getters. Name the fields to show with outputs(...): "
                + Names.list(fields)
                + ".");
      }
    }
  }

  /** Notes the secrets that a result of this type can reach. */
  public void findSecrets(JavaType row, Selection root) {
    Deque<JavaType> pending = new ArrayDeque<>();
    Deque<Selection> selections = new ArrayDeque<>();
    pending.add(row);
    selections.add(plans.rootSlot(root).selection);
    while (!pending.isEmpty()) {
      JavaType type = DeclaredResult.element(pending.remove(), types);
      Selection selection = selections.remove();
      Kind kind = types.kind(type.raw);
      if ((kind != Kind.BEAN && kind != Kind.MAP) || !visited.add(Arrays.asList(type, selection))) {
        continue;
      }
      if (kind == Kind.MAP) {
        pending.add(type.items());
        selections.add(plans.rootSlot(null).selection);
        continue;
      }
      Plan plan = plans.plan(type.raw, selection);
      for (Slot slot : plan.slots) {
        pending.add(slot.property.typeOut(type));
        selections.add(slot.selection);
      }
      for (Property property : types.bean(plan.type).properties) {
        Plans.Omission omission = plans.omission(plan.type, property, plan.selection);
        if (omission == Plans.Omission.SECRET
            || omission == Plans.Omission.SERIALIZER
            || omission == Plans.Omission.FILTERED) {
          withheld.add(plan.type.getSimpleName() + "." + property.javaName);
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
