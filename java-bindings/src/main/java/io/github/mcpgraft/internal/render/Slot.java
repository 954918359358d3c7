package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.JsonRules;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A place where a value goes: a property, a map's entry or the result. List items share theirs. */
final class Slot {
  final String name;
  final byte[] key;
  final Selection selection;
  final Treatment treatment;
  final DateStyle dates;

  /** An allow-list names it, so it is loaded if lazy. */
  final boolean named;

  /** It has no mask and no labels. */
  final boolean plain;

  /** A {@code long} here is written as a string. */
  final boolean identifier;

  /** Any number here is written as a string. */
  final boolean quoted;

  /** Null unless it is a bean's. */
  final Property property;

  final Accessor getter;

  /** The kind of a primitive whole number, which is read without boxing; else null. */
  final Kind primitive;

  /** The fields behind it that may hold an unloaded relation. */
  final Accessor[] relations;

  private final Map<String, String> labels = new HashMap<>(0);

  /** The plan last used here. Threads may race, and any plan they see is whole. */
  Plan lastPlan;

  Slot(
      String name,
      Property property,
      Selection selection,
      Treatment treatment,
      boolean named,
      DateStyle dates) {
    this.name = name;
    this.property = property;
    this.selection = selection;
    this.treatment = treatment;
    this.named = named;
    this.dates = dates;
    key = JsonOut.key(name);
    plain = !treatment.masked && treatment.labels == null;
    identifier =
        Names.isIdentifier(name) || (property != null && Names.isIdentifier(property.javaName));
    quoted = property != null && JsonRules.quotesNumbers(property.annotations);
    Class<?> held = property == null ? null : property.sourceClass();
    primitive = plain && (held == int.class || held == long.class) ? Kind.builtIn(held) : null;
    if (property == null) {
      getter = null;
    } else {
      getter =
          primitive != null
              ? Accessor.readingLong(property.source())
              : Accessor.reading(property.source());
    }
    relations = relations(named ? null : property);
    for (int i = 0; treatment.labels != null && i < treatment.labels.values.size(); i++) {
      labels.put(
          Choices.code(treatment.labels.values.get(i)), treatment.labels.labels.get(i).toString());
    }
  }

  private static Accessor[] relations(Property property) {
    List<Accessor> relations = new ArrayList<>();
    for (Field field : property == null ? new ArrayList<Field>() : property.backing) {
      Kind kind = Kind.builtIn(field.getType());
      if (kind == null || !kind.isScalar()) {
        relations.add(Accessor.reading(field));
      }
    }
    return relations.toArray(new Accessor[0]);
  }

  Object read(Object bean) {
    if (primitive == Kind.INT) {
      return (int) getter.getLong(bean);
    }
    return primitive == Kind.LONG ? Long.valueOf(getter.getLong(bean)) : getter.get(bean);
  }

  /** A scalar's text, labelled and masked. */
  String treat(String text) {
    String labelled = labels.getOrDefault(text, text);
    return treatment.masked ? treatment.applyMask(labelled) : labelled;
  }
}
