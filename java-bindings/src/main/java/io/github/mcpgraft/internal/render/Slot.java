package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Scope;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A place where a value goes: a property, a map's entry or the result. List items share theirs. */
final class Slot {
  final String name;
  final byte[] key;
  final Selection selection;
  final Treatment treatment;
  final DateStyle dates;

  final Scope scope;

  /** An allow-list names it, so it is loaded if lazy. */
  boolean named;

  /** It has no mask and no labels. */
  final boolean plain;

  /** Any text here is written as it is. */
  boolean verbatim;

  /** The text of its key may hold a secret. */
  final boolean suspectKey;

  /** A {@code long} here is written as a string. */
  final boolean identifier;

  /** Any number here is written as a string. */
  final boolean quoted;

  /** Null unless it is a bean's. */
  final Property property;

  final Accessor getter;

  /** The kind of a primitive whole number, which is read without boxing; else null. */
  Kind primitive;

  /** The fields behind it that may hold an unloaded relation. */
  Accessor[] relations;

  /** A class that was last seen there, and is no lazy relation. Threads may race. */
  Class<?> neverLazy;

  /** It is a bean's, and takes more than writing its value under its key. */
  final boolean special;

  /** Has the host's mapper write it from its bean; else null. */
  Function<Object, Map<String, Object>> writer;

  /** Why a key's entry is left out, or null. */
  Plans.Omission omission;

  /** The names that make some kinds of value secret here; null if none does. */
  private String[] secretNames;

  private boolean secretKey;
  private Boolean[] secretKinds;
  private Slot written;

  private final Map<String, String> labels = new HashMap<>(0);

  /** The plan last used here. Threads may race, and any plan they see is whole. */
  Plan lastPlan;

  /** The same for a list, which would else push out the plan of its items. */
  Plan lastListPlan;

  Slot(
      String name,
      Property property,
      Selection selection,
      Treatment treatment,
      DateStyle dates,
      Scope scope) {
    this.name = name;
    this.property = property;
    this.selection = selection;
    this.treatment = treatment;
    this.scope = scope;
    this.dates = dates;
    key = JsonOut.key(name);
    plain = !treatment.masked && treatment.labels == null;
    verbatim = plain && !Outline.is(scope.shows(String.class), Outline.Form.OWN_CODE);
    suspectKey = property == null && Secrets.mayHold(name);
    special =
        property != null
            && (property.mapped.writer != null
                || property.mapped.omits != null
                || property.mapped.spread);
    identifier =
        Names.isIdentifier(name) || (property != null && Names.isIdentifier(property.javaName));
    quoted = property != null && property.mapped.quoted;
    Class<?> held = property == null ? null : property.sourceClass();
    primitive =
        plain && !special && (held == int.class || held == long.class) ? Kind.builtIn(held) : null;
    if (property == null || property.source() == null) {
      getter = null;
    } else {
      getter =
          primitive != null
              ? Accessor.readingLong(property.source())
              : Accessor.reading(property.source());
    }
    relations = relations(property);
    for (int i = 0; treatment.labels != null && i < treatment.labels.values.size(); i++) {
      labels.put(
          Choices.code(treatment.labels.values.get(i)), treatment.labels.labels.get(i).toString());
    }
  }

  Slot named() {
    named = true;
    relations = new Accessor[0];
    return this;
  }

  /** The same place in another scope. */
  Slot in(Scope other) {
    Slot copy = new Slot(name, property, selection, treatment, dates, other);
    return named ? copy.named() : copy;
  }

  /** The same place, for what a mapper has written there. */
  Slot written(Scope none) {
    Slot known = scope == none ? this : written;
    if (known == null) {
      known = in(none);
      written = known;
    }
    return known;
  }

  /**
   * Has each value judged by its kind, where these names alone do not settle whether it is secret.
   */
  void guard(boolean isKey, String... names) {
    secretKey = isKey;
    secretNames = names;
    if (treatment.revealed
        || treatment.masked
        || !(holdsSecret(Kind.STRING) || holdsSecret(Kind.LONG))) {
      secretNames = null;
    } else {
      secretKinds = new Boolean[Kind.values().length];
    }
  }

  boolean isGuarded() {
    return secretNames != null;
  }

  /** Whether a value of this kind is a secret in a guarded slot. */
  boolean isSecret(Kind kind) {
    Boolean known = secretKinds[kind.ordinal()];
    if (known == null) {
      known = holdsSecret(kind);
      secretKinds[kind.ordinal()] = known;
    }
    return known;
  }

  private boolean holdsSecret(Kind kind) {
    for (int i = 0; i < secretNames.length; i++) {
      String one = secretNames[i];
      boolean repeated = i > 0 && one.equals(secretNames[0]);
      if (!repeated
          && (secretKey ? Secrets.isSecretKey(one, kind) : Secrets.isSecretProperty(one, kind))) {
        return true;
      }
    }
    return false;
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
