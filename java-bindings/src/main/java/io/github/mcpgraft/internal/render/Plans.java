package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.bridge.NativeNames;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.JsonRules;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Decides what of a class is shown. Every rule about secrets and ignores is applied here. */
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
  public int budget = 100_000;

  final TypeModel types;
  final Relations relations = new Relations();

  private final Selection everything = new Selection();
  private final Slot leftOut;
  private final Map<List<String>, Selection> ignoring = new ConcurrentHashMap<>();

  /** Plans over a server's types. */
  public Plans(TypeModel types) {
    this.types = types;
    leftOut = new Slot("", null, everything, new Treatment(), false, null);
  }

  /** Why a property is not in a result. */
  enum Omission {
    /** The host's annotations hide it. */
    IGNORED,
    /** Its name is a secret's. */
    SECRET,
    /** The host writes it with code of its own. */
    SERIALIZER,
    /** A filter in the host's mapper decides what is shown of it, and no allow-list does. */
    FILTERED,
    /** It is hidden, or not among those allowed. */
    UNSELECTED
  }

  Slot rootSlot(Selection selection) {
    return new Slot("result", null, shared(selection), new Treatment(), true, isoDates());
  }

  private DateStyle isoDates() {
    return DateStyle.out(new Annotated(), types);
  }

  private Selection shared(Selection selection) {
    return selection == null || selection.isBlank() ? everything : selection;
  }

  Plan plan(Class<?> type, Selection selection) {
    Plan plan = selection.plans.get(type);
    if (plan == null) {
      Selection view = selection.closed ? null : view(type);
      plan = new Plan(this, type, view == null ? selection : selection.over(view));
      selection.plans.put(type, plan);
    }
    return plan;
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

  Slot[] slots(Class<?> type, Selection selection) {
    List<Slot> slots = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Property property : types.bean(type).properties) {
      if (omission(type, property, selection) != null || names.contains(property.name)) {
        continue;
      }
      names.add(property.name);
      Selection node = selection.child(property.javaName, property.name);
      slots.add(
          new Slot(
              property.name,
              property,
              without(shared(node), JsonRules.ignoredNames(property.annotations, "allowGetters")),
              treatment(type, property.javaName, property.name, node),
              node != null && node.named,
              DateStyle.out(property.annotations, types)));
    }
    return slots.toArray(new Slot[0]);
  }

  /** Why a property is left out, or null if it is shown. */
  Omission omission(Class<?> type, Property property, Selection selection) {
    Selection node = selection.child(property.javaName, property.name);
    Treatment treatment = treatment(type, property.javaName, property.name, node);
    boolean named = node != null && node.named;
    if (property.hiddenOut) {
      return Omission.IGNORED;
    }
    if (treatment.hidden
        || property.source() == null
        || (!named && (selection.closed || !property.shown))) {
      return Omission.UNSELECTED;
    }
    if ((!named && isFiltered(type)) || holdsFiltered(type, property, node)) {
      return Omission.FILTERED;
    }
    if (treatment.revealed || treatment.masked) {
      return null;
    }
    if (NativeNames.isSecret(property.javaName)
        || (!property.name.equals(property.javaName) && NativeNames.isSecret(property.name))
        || readsSecret(type, property, selection)) {
      return Omission.SECRET;
    }
    boolean mapped = treatment.labels != null || types.converter(property.sourceClass()) != null;
    return !mapped && JsonRules.hasHostSerializer(property.annotations)
        ? Omission.SERIALIZER
        : null;
  }

  /** Whether a bean or map has a {@code @JsonFilter}, whose rules only the host's mapper knows. */
  boolean isFiltered(Class<?> type) {
    Annotated annotations =
        types.kind(type) == Kind.BEAN ? types.bean(type).annotations : Annotated.ofClass(type);
    return annotations.has("JsonFilter");
  }

  /** On a property, the annotation filters the properties of its value. */
  private boolean holdsFiltered(Class<?> type, Property property, Selection node) {
    if (!property.annotations.has("JsonFilter") || (node != null && node.closed)) {
      return false;
    }
    Class<?> held = DeclaredResult.element(property.typeOut(JavaType.of(type)), types).raw;
    return !types.kind(held).isScalar() && view(held) == null;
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
            || (!treatment.revealed && NativeNames.isSecret(name))) {
          return true;
        }
      }
    }
    return false;
  }

  private Treatment treatment(Class<?> type, String javaName, String jsonName, Selection node) {
    Treatment treatment = new Treatment();
    if (!rules.isEmpty()) {
      List<Class<?>> widestFirst = Reflect.supertypes(type);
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

  private Selection without(Selection selection, List<String> names) {
    if (names.isEmpty()) {
      return selection;
    }
    Selection hiding = new Selection();
    for (String name : names) {
      hiding.at(name).treatment.hidden = true;
    }
    ignoring.putIfAbsent(names, hiding);
    return selection.over(ignoring.get(names));
  }

  /** The slot of a map's key, or null if the entry is left out. */
  Slot entry(Plan map, String key) {
    Slot slot = map.entries.get(key);
    if (slot == null) {
      Selection node = map.selection.child(key, key);
      Treatment treatment = treatment(map.type, key, key, node);
      boolean named = node != null && node.named;
      boolean closed =
          map.selection.closed || (!Reflect.isPlatform(map.type) && isFiltered(map.type));
      boolean shown =
          !treatment.hidden
              && (named || !closed)
              && (treatment.revealed || treatment.masked || !NativeNames.isSecret(key));
      slot = shown ? new Slot(key, null, shared(node), treatment, named, isoDates()) : leftOut;
      if (key.length() <= LONGEST_KEY_KEPT) {
        if (map.entries.size() >= MOST_KEYS_KEPT) {
          map.entries.clear();
        }
        map.entries.put(key, slot);
      }
    }
    return slot == leftOut ? null : slot;
  }

  /** Masks the property at a path, and notes its name so that a masked value is not sent back. */
  public void mask(Selection root, String path, int keepFirst, int keepLast) {
    Selection node = root.at(path);
    node.treatment.mask(keepFirst, keepLast);
    maskedNames.add(Names.fold(node.name));
  }
}
