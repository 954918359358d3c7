package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What is said of a value and of the properties below it: a tree of paths. Names match in any
 * letter case and with or without underscores, as a mapper's column names need.
 */
public final class Selection {
  /** What is said of this value. */
  public final Treatment treatment = new Treatment();

  final String name;
  final Map<String, Selection> children = new LinkedHashMap<>(0);

  /** Only children that are named are shown. */
  boolean closed;

  /** An allow-list names it, so it is loaded if lazy. */
  boolean named;

  /** The plans for classes seen here. */
  final Map<Class<?>, Plan> plans = new ConcurrentHashMap<>(2);

  private final Map<Selection, Selection> merges = new ConcurrentHashMap<>(2);

  /** A tree that says nothing yet. */
  public Selection() {
    this("");
  }

  private Selection(String name) {
    this.name = name;
  }

  /** The node at a dotted path, made if need be. */
  public Selection at(String path) {
    Selection node = this;
    for (String step : path.split("\\.", -1)) {
      node.children.putIfAbsent(Names.fold(step), new Selection(step));
      node = node.children.get(Names.fold(step));
    }
    return node;
  }

  /** Shows these paths and nothing else. */
  public void allow(String... paths) {
    closed = true;
    for (String path : paths) {
      Selection node = this;
      for (String step : path.split("\\.", -1)) {
        node.closed = true;
        node = node.at(step);
        node.named = true;
      }
    }
  }

  /** Whether it has an allow-list. */
  public boolean isClosed() {
    return closed;
  }

  /** The last names of the paths that are revealed. */
  public List<String> revealedNames() {
    List<String> names = new ArrayList<>();
    for (Selection child : children.values()) {
      if (child.treatment.revealed) {
        names.add(child.name);
      }
      names.addAll(child.revealedNames());
    }
    return names;
  }

  /** Whether it keeps some property, or part of one, from callers. */
  public boolean conceals() {
    return closed
        || children.values().stream()
            .anyMatch(child -> child.treatment.hidden || child.treatment.masked);
  }

  /** Whether nothing is said of what lies below. */
  boolean isBlank() {
    return !closed && children.isEmpty();
  }

  Selection child(String javaName, String jsonName) {
    if (children.isEmpty()) {
      return null;
    }
    Selection child = children.get(Names.fold(javaName));
    return child != null ? child : children.get(Names.fold(jsonName));
  }

  /** This together with a wider tree. The result is kept, so recursive types make no new nodes. */
  Selection over(Selection wider) {
    if (isBlank()) {
      return wider;
    }
    merges.putIfAbsent(wider, merge(wider));
    return merges.get(wider);
  }

  private Selection merge(Selection wider) {
    Selection both = new Selection(name);
    both.closed = closed || wider.closed;
    both.named = named || wider.named;
    both.treatment.add(wider.treatment);
    both.treatment.add(treatment);
    both.children.putAll(wider.children);
    for (Map.Entry<String, Selection> child : children.entrySet()) {
      Selection other = wider.children.get(child.getKey());
      both.children.put(
          child.getKey(), other == null ? child.getValue() : child.getValue().merge(other));
    }
    return both;
  }
}
