package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** A class whose objects, kept in a thread-local, may hold a user in one of their fields. */
final class HolderClass {
  private static final Pattern IDENTITY =
      Pattern.compile(
          "(?i)user|principal|subject|tenant|account|login|auth|member|operator|caller|identity"
              + "|customer|employee|staff|role|token|uid\\b|current");

  private final List<Field> fields = new ArrayList<>();
  private final List<Field> ofIdentity = new ArrayList<>();
  final boolean looksLikeIdentity;

  /** It may be the session's or the database's object, whose changes are meant to last. */
  private final boolean mayBeShared;

  private final boolean isEntity;

  /** Then any of its fields may name the user. */
  private final boolean isNamedLikeIdentity;

  /** If it holds a library's own thread-locals, as Netty's and Dubbo's do: its array of them. */
  private final Field slots;

  /** What an empty one of those slots holds. */
  private final Object unset;

  HolderClass(Class<?> type) {
    mayBeShared = Serializable.class.isAssignableFrom(type);
    isEntity = Annotated.ofClass(type).has("Entity");
    for (Class<?> level = type; !Reflect.isPlatform(level); level = level.getSuperclass()) {
      for (Field field : openFields(level)) {
        fields.add(field);
        if (IDENTITY.matcher(field.getName() + " " + shortName(field.getType())).find()) {
          ofIdentity.add(field);
        }
      }
    }
    String name = shortName(type);
    unset = name.endsWith("ThreadLocalMap") ? unsetOf(type) : null;
    slots =
        unset == null
            ? null
            : fields.stream()
                .filter(field -> field.getType() == Object[].class)
                .findFirst()
                .orElse(null);
    isNamedLikeIdentity = IDENTITY.matcher(name.replace("Current", "")).find();
    looksLikeIdentity =
        !ofIdentity.isEmpty() || isNamedLikeIdentity || name.matches(".*(Context|Scope|Holder)");
  }

  /** JDK 8's {@code getSimpleName} throws for some of Scala's and Groovy's classes. */
  private static String shortName(Class<?> type) {
    String name = type.getName();
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }

  private static Object unsetOf(Class<?> table) {
    try {
      return read(Reflect.open(table.getDeclaredField("UNSET")), null);
    } catch (NoSuchFieldException | RuntimeException ofAnotherKind) {
      return null;
    }
  }

  /** Whether it holds texts or ids, and nothing through which it could reach a resource. */
  boolean isPlainData() {
    return fields.stream()
            .anyMatch(field -> field.getType() == String.class || field.getType() == Long.class)
        && fields.stream()
            .map(Field::getType)
            .allMatch(
                type ->
                    type.isPrimitive()
                        || type.isEnum()
                        || (Reflect.isPlatform(type) && Comparable.class.isAssignableFrom(type)));
  }

  private static List<Field> openFields(Class<?> type) {
    try {
      List<Field> open = new ArrayList<>();
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
          open.add(Reflect.open(field));
        }
      }
      return open;
    } catch (RuntimeException | LinkageError closedModuleOrMissingClass) {
      return Collections.emptyList();
    }
  }

  boolean reduceToResources(Object holder, ThreadValues values) {
    if (slots != null) {
      restoreSlots(holder, new Object[0], values);
      return true;
    }
    if (isNamedLikeIdentity
        || fields.stream().noneMatch(field -> values.isResource(read(field, holder)))) {
      return false;
    }
    List<Field> due = new ArrayList<>(ofIdentity);
    due.removeIf(field -> values.isResource(read(field, holder)));
    if (due.stream().anyMatch(field -> Modifier.isFinal(field.getModifiers()))) {
      // It was made for one user, and cannot serve another.
      return false;
    }
    due.forEach(field -> write(field, holder, blankOf(field)));
    return true;
  }

  /**
   * A blank holder is waiting for its next user, and is made blank again. One that is in use
   * belongs to a filter or a library, and gets back only the fields that may name a user.
   */
  Runnable undoFor(Object holder, ThreadValues values) {
    if (fields.isEmpty() || isEntity) {
      return null;
    }
    if (slots != null) {
      Object[] old = ((Object[]) read(slots, holder)).clone();
      return () -> restoreSlots(holder, old, values);
    }
    boolean blank = true;
    for (int i = 0; blank && i < fields.size(); i++) {
      blank = isBlank(read(fields.get(i), holder));
    }
    if (!blank && !looksLikeIdentity) {
      return null;
    }
    List<Runnable> undos = new ArrayList<>();
    for (Field field : fields) {
      Object old = read(field, holder);
      boolean watched =
          blank
              || ((isNamedLikeIdentity || ofIdentity.contains(field)) && !mayBeShared)
              || (ofIdentity.contains(field) && isBlank(old));
      if (old != null && ThreadValues.itemsOf(old) != null && (watched || isBag(old))) {
        undos.add(values.undoFor(old));
      }
      if (watched && !Modifier.isFinal(field.getModifiers())) {
        undos.add(() -> restore(field, holder, old, values));
      }
    }
    undos.removeIf(Objects::isNull);
    return () -> undos.forEach(Runnable::run);
  }

  /** The table itself stays, since its buffer caches are costly to make for each call. */
  private void restoreSlots(Object table, Object[] old, ThreadValues values) {
    Object[] now = (Object[]) read(slots, table);
    for (int i = 0; i < now.length; i++) {
      if (now[i] != unset && now[i] != null && !values.stays(now[i])) {
        now[i] = i < old.length ? old[i] : unset;
      }
    }
  }

  private boolean isBag(Object attributes) {
    return !mayBeShared && attributes instanceof Map;
  }

  private static void restore(Field field, Object holder, Object old, ThreadValues values) {
    Object now = read(field, holder);
    if (now != old && values.mayRestore(old, now)) {
      write(field, holder, old);
    }
  }

  private static boolean isBlank(Object value) {
    Collection<?> items = ThreadValues.itemsOf(value);
    return value == null
        || Boolean.FALSE.equals(value)
        || "".equals(value)
        || (value instanceof Number && ((Number) value).doubleValue() == 0)
        || (items != null && items.isEmpty());
  }

  private static Object blankOf(Field field) {
    return Array.get(Array.newInstance(field.getType(), 1), 0);
  }

  private static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  private static void write(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException failure) {
      throw Reflect.rethrow(failure);
    }
  }
}
