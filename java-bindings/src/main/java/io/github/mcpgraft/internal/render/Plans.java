package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.HidingMarks;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Scope;
import io.github.mcpgraft.internal.model.TypeModel;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Decides what of a class is shown. Our rules only take away from what the host's mapper shows. */
public final class Plans {
  private static final int MOST_KEYS_KEPT = 2048;
  private static final int LONGEST_KEY_KEPT = 64;

  /** The allow-list of a class, wherever it appears. */
  public final Map<Class<?>, Selection> views = new LinkedHashMap<>();

  /** What is said of a class's properties; under {@code Object}, of any property or key. */
  public final Map<Class<?>, Selection> rules = new LinkedHashMap<>();

  /** The folded names that some mask covers. */
  public final Set<String> maskedNames = ConcurrentHashMap.newKeySet();

  /** The size at which rendering stops. */
  public int budget;

  final TypeModel types;
  final Relations relations = new Relations();
  private final Selection everything = new Selection();

  /** Plans over a server's types. */
  public Plans(TypeModel types) {
    this.types = types;
  }

  /** Why a property is not in a result. */
  enum Omission {
    /** The host's mapper leaves it out. */
    IGNORED(null),
    /** The mapper shows it, but another library's annotation hides it. */
    MARKED(Withheld.Reason.HIDDEN),
    /** The mapper shows it, but the application probably does not. */
    DOUBTFUL(Withheld.Reason.HIDDEN),
    /** Its name and type are a secret's. */
    SECRET(Withheld.Reason.SECRET),
    /** It has a serializer that the host's mapper does not run. */
    SERIALIZER(Withheld.Reason.HIDDEN),
    /** The team hides it, or has not allowed it. */
    UNSELECTED(null);

    /** What callers are told; null for what they would not expect to see. */
    final Withheld.Reason reason;

    Omission(Withheld.Reason reason) {
      this.reason = reason;
    }
  }

  /** The names that are revealed wherever they appear. */
  public List<String> revealedNames() {
    return rules.containsKey(Object.class)
        ? rules.get(Object.class).revealedNames()
        : new ArrayList<>();
  }

  Slot rootSlot(Selection selection, Scope scope) {
    return slot("result", null, selection, new Treatment(), scope).named();
  }

  private Slot slot(
      String name, Property property, Selection node, Treatment treatment, Scope scope) {
    Selection shared = node == null || node.isBlank() ? everything : node;
    Annotated formats = property == null ? new Annotated() : property.formats;
    DateStyle dates = DateStyle.out(formats, property != null, types);
    Slot slot = new Slot(name, property, shared, treatment, dates, scope);
    return node != null && node.named ? slot.named() : slot;
  }

  /** The plan for a value of a class in a slot. */
  Plan plan(Class<?> type, Slot slot) {
    return plan(type, slot.selection, slot.scope);
  }

  Plan plan(Class<?> type, Selection given, Scope scope) {
    Selection selection = given == null || given.isBlank() ? everything : given;
    Plan plan = scope == types.root ? selection.plans.get(type) : null;
    if (plan == null && scope == types.root) {
      plan = new Plan(type, viewed(type, selection), scope).decide(this);
      selection.plans.put(type, plan);
    } else if (plan == null) {
      plan =
          scope.kept(
              Arrays.asList(type, selection),
              () -> new Plan(type, viewed(type, selection), scope).decide(this));
    }
    return plan;
  }

  /** The plan for the JSON that a mapper wrote from a bean. */
  Plan written(Class<?> type, Selection selection, Scope scope) {
    return scope.kept(
        Arrays.asList(type, selection, "origin"),
        () -> {
          Plan plan = new Plan(type, viewed(type, selection), types.written);
          plan.bean = types.bean(type, scope);
          for (Property property : plan.bean.properties) {
            Kind kind = Kind.builtIn(property.sourceClass());
            boolean telling = kind == Kind.STRING || (kind != null && kind.isNumber());
            Treatment treatment = treatment(type, property, plan.selection);
            Omission omission = omission(type, property, everything, treatment);
            if (telling
                && (treatment.hidden
                    || treatment.masked
                    || omission == Omission.SECRET
                    || omission == Omission.MARKED)) {
              plan.concealed.add(property.peek());
            }
          }
          return plan;
        });
  }

  private Selection viewed(Class<?> type, Selection selection) {
    Selection view = selection.closed ? null : view(type);
    return view == null ? selection : selection.over(view);
  }

  /** The view of a class or of its nearest supertype, or null. */
  public Selection view(Class<?> type) {
    for (Class<?> supertype :
        views.isEmpty() ? Collections.<Class<?>>emptyList() : Reflect.supertypes(type)) {
      if (views.containsKey(supertype)) {
        return views.get(supertype);
      }
    }
    return null;
  }

  /** The slots of a bean's plan, in which it notes what is withheld. */
  Slot[] slots(Plan plan) {
    List<Slot> slots = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Property property : plan.bean.properties) {
      Omission omission = omission(plan.type, property, plan.selection);
      if (omission != null && omission.reason != null) {
        noteWithheld(plan, property, omission.reason);
      }
      if (omission != null || names.contains(property.name)) {
        continue;
      }
      names.add(property.name);
      Treatment treatment = treatment(plan.type, property, plan.selection);
      Selection node = plan.selection.child(property.javaName, property.name);
      boolean byMapper = property.mapped.writer != null && !isReplaced(property, treatment);
      Slot slot =
          slot(property.name, property, node, treatment, byMapper ? types.written : property.scope);
      slot.writer = byMapper ? property.mapped.writer : null;
      if (heldKind(plan.type, property) == Kind.ANY) {
        slot.guard(false, property.javaName, property.name);
      }
      // The mapper has looked at the declared class, and that is all there is to a String.
      slot.verbatim |= slot.plain && property.sourceClass() == String.class;
      slots.add(slot);
    }
    return slots.toArray(new Slot[0]);
  }

  /** Notes a property by the keys that callers would have seen. */
  private void noteWithheld(Plan plan, Property property, Withheld.Reason reason) {
    if (property.mapped.spread && types.kind(property.sourceClass()) == Kind.BEAN) {
      for (Property inner : types.bean(property.sourceClass(), property.scope).properties) {
        if (inner.open && inner.sourceClass() != plan.type) {
          noteWithheld(plan, inner, reason);
        }
      }
    } else {
      plan.withheld.put(property.name, reason);
    }
  }

  /** Whether the team has said how a value is shown, in place of any serializer. */
  private boolean isReplaced(Property property, Treatment treatment) {
    return property.source() != null
        && (treatment.labels != null || types.converter(property.sourceClass()) != null);
  }

  /** Why a property is left out, or null if it is shown. */
  Omission omission(Class<?> type, Property property, Selection selection) {
    return omission(type, property, selection, treatment(type, property, selection));
  }

  private Omission omission(
      Class<?> type, Property property, Selection selection, Treatment treatment) {
    Selection node = selection.child(property.javaName, property.name);
    boolean named = node != null && node.named;
    boolean unselected = treatment.hidden || (!named && (selection.closed || !property.open));
    if (property.hidden) {
      boolean mapped = property.open && types.bean(type).outline != null;
      return mapped && !unselected ? Omission.MARKED : Omission.IGNORED;
    }
    if (unselected || (property.source() == null && property.mapped.writer == null)) {
      return Omission.UNSELECTED;
    }
    if (property.doubtful && !named) {
      return Omission.DOUBTFUL;
    }
    if (treatment.revealed || treatment.masked) {
      return null;
    }
    Kind kind = heldKind(type, property);
    boolean secret =
        kind != Kind.ANY
            && (Secrets.isSecretProperty(property.javaName, kind)
                || (!property.name.equals(property.javaName)
                    && Secrets.isSecretProperty(property.name, kind)));
    if (secret || readsSecret(type, property, selection)) {
      return Omission.SECRET;
    }
    return !isReplaced(property, treatment) && HidingMarks.nameSerializer(property.marks)
        ? Omission.SERIALIZER
        : null;
  }

  private Kind heldKind(Class<?> type, Property property) {
    return types.kind(DeclaredResult.element(property.typeOut(JavaType.of(type)), types).raw);
  }

  /**
   * Whether a getter with a harmless name makes its value from a secret, hidden or masked field.
   */
  private boolean readsSecret(Class<?> type, Property property, Selection selection) {
    if (Kind.builtIn(property.sourceClass()) == Kind.BOOLEAN) {
      return false;
    }
    for (Field field : property.backing) {
      if (!field.getName().equals(property.javaName)) {
        String name = field.getName();
        Treatment treatment = treatment(type, name, name, selection.child(name, name));
        if (treatment.hidden
            || treatment.masked
            || (!treatment.revealed
                && Secrets.isSecretProperty(name, types.kind(field.getType())))) {
          return true;
        }
      }
    }
    return false;
  }

  Treatment treatment(Class<?> type, Property property, Selection selection) {
    Selection node = selection.child(property.javaName, property.name);
    return treatment(type, property.javaName, property.name, node);
  }

  private Treatment treatment(Class<?> type, String javaName, String jsonName, Selection node) {
    Treatment treatment = new Treatment();
    if (!rules.isEmpty()) {
      List<Class<?>> widestFirst = new ArrayList<>(Reflect.supertypes(type));
      widestFirst.add(Object.class);
      Collections.reverse(widestFirst);
      for (Class<?> supertype : widestFirst) {
        Selection rule =
            rules.containsKey(supertype) ? rules.get(supertype).child(javaName, jsonName) : null;
        if (rule != null) {
          treatment.add(rule.treatment);
        }
      }
    }
    if (node != null) {
      treatment.add(node.treatment);
    }
    return treatment;
  }

  /** The labels of a class's property, or null. */
  public Choices labels(Class<?> type, String property) {
    return treatment(type, property, property, null).labels;
  }

  /**
   * The slot of a key, in a map or in what a mapper wrote. It may say that the entry is left out.
   */
  Slot entry(Plan map, String key) {
    Slot slot = map.entries.get(key);
    if (slot == null) {
      slot = newEntry(map, key);
      if (key.length() <= LONGEST_KEY_KEPT) {
        if (map.entries.size() >= MOST_KEYS_KEPT) {
          map.entries.clear();
        }
        map.entries.put(key, slot);
      }
    }
    return slot;
  }

  private Slot newEntry(Plan map, String key) {
    Property property = map.bean == null ? null : map.bean.writtenAs(key);
    String javaName = property == null ? key : property.javaName;
    Selection node = map.selection.child(javaName, key);
    Treatment treatment = treatment(map.type, javaName, key, node);
    Slot slot = slot(key, null, node, treatment, map.scope.base);
    if (treatment.hidden || (map.selection.closed && !slot.named)) {
      slot.omission = Omission.UNSELECTED;
    } else if (HidingMarks.listKey(map.scope.marks, key)) {
      slot.omission = Omission.MARKED;
    } else if (property != null) {
      Omission omission = omission(map.type, property, map.selection, treatment);
      // What the mapper has written, it does not leave out.
      boolean withheld = omission != null && omission.reason != null;
      slot.omission = withheld ? omission : property.hidden ? Omission.MARKED : null;
    }
    slot.guard(map.bean == null, key, javaName);
    return slot;
  }

  /** Masks the property at a path, and notes its name so that a masked value is not sent back. */
  public void mask(Selection root, String path, int keepFirst, int keepLast) {
    Selection node = root.at(path);
    node.treatment.mask(keepFirst, keepLast);
    maskedNames.add(Names.fold(node.name));
  }
}
