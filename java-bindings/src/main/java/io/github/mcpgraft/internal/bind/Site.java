package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Scope;
import io.github.mcpgraft.internal.spec.InputRule;
import java.util.List;

/** A parameter or property that is being described, with what it inherits from those around it. */
final class Site {
  private static final InputRule NO_RULE = new InputRule();

  final Site parent;
  final String name;
  final JavaType type;
  final Annotated annotations;
  final InputRule rule;

  /** What the mapper says of it, if it is a property; else null. */
  MappedProperty mapped;

  /** The scope of its value. A parameter gets one as it is described. */
  Scope scope;

  /** The mapper's own code will read it, so a key with no declared type takes any JSON. */
  boolean untyped;

  /** The class that it is a property of, or null. */
  Class<?> owner;

  /** What its annotations or its Javadoc say of it, or null. */
  String description;

  /** Every property inside it may be set, named or not. */
  boolean open;

  /** It is part of an update of a stored entity, so that nothing in it need be given. */
  boolean updating;

  /** The groups that the host's validator checks here; null if it does not run. */
  List<Object> groups;

  /** Where paths start, if that is inside this bean. */
  boolean pathsStartInside;

  Site(Site parent, String name, JavaType type, Annotated annotations, InputRule rule) {
    this.parent = parent;
    this.name = name;
    this.type = type;
    this.annotations = annotations;
    this.rule = rule == null ? NO_RULE : rule;
    if (parent != null) {
      open = parent.open || this.rule.listed;
      updating = parent.updating;
      untyped = parent.untyped;
      scope = parent.scope.base;
      groups = annotations.has("Valid") ? parent.groups : null;
    }
  }

  /** Whether the team has named it, so that it may not be passed over in silence. */
  boolean isNamed() {
    return rule != NO_RULE;
  }

  /** The path of one of its children, as the team writes it. */
  String pathOf(String child) {
    if (pathsStartInside) {
      return child;
    }
    return (parent == null ? name : parent.pathOf(name)) + "." + child;
  }

  /** Its own path, as the team writes it. */
  String path() {
    return parent == null ? name : parent.pathOf(name);
  }

  /** As {@code parameter Order order > List<Line> lines > File scan}. */
  String chain() {
    return (parent == null ? "parameter " : parent.chain() + " > ") + type + " " + name;
  }

  Misuse misuse(String pattern, Object... arguments) {
    return misuse(String.format(pattern, arguments));
  }

  Misuse misuse(String fault) {
    return new Misuse(chain() + " " + fault);
  }
}
