package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Compares entities by what they hold, since their own {@code equals} often sees only the id. */
final class StoredState {
  private static final int MOST_DEPTH = 4;

  /** Those that are being compared, to which their children may refer back. */
  private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());

  private StoredState() {}

  /** Whether the other holds the same, as far as the stored one is loaded. */
  static boolean same(Object stored, Object other) {
    return new StoredState().compare(stored, other);
  }

  /** The fields that hold an object's lasting state. */
  static List<Field> fieldsOf(Class<?> bean) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> type = bean; !Reflect.isPlatform(type); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
          fields.add(Reflect.open(field));
        }
      }
    }
    return fields;
  }

  static boolean isBlank(Field field, Object owner) {
    return Objects.equals(
        Reflect.read(field, owner), Array.get(Array.newInstance(field.getType(), 1), 0));
  }

  private boolean compare(Object stored, Object other) {
    if (stored == other || stored == null || other == null) {
      return stored == other;
    }
    Predicate<Object> unloaded = Lazy.unloaded(stored.getClass());
    if (unloaded != null && unloaded.test(stored)) {
      return false;
    } else if (stored instanceof Collection && other instanceof Collection) {
      return compareItems((Collection<?>) stored, (Collection<?>) other);
    } else if (stored instanceof Map && other instanceof Map) {
      Map<?, ?> map = (Map<?, ?>) other;
      return ((Map<?, ?>) stored).size() == map.size()
          && ((Map<?, ?>) stored)
              .entrySet().stream()
                  .allMatch(entry -> compare(entry.getValue(), map.get(entry.getKey())));
    } else if (stored instanceof Date && other instanceof Date) {
      return ((Date) stored).getTime() == ((Date) other).getTime();
    } else if (stored instanceof BigDecimal && other instanceof BigDecimal) {
      return ((BigDecimal) stored).compareTo((BigDecimal) other) == 0;
    } else if (stored instanceof Enum
        || stored.getClass().isArray()
        || Reflect.isPlatform(stored.getClass())) {
      return Objects.deepEquals(stored, other);
    }
    return compareBeans(DetachedCopy.behind(stored), DetachedCopy.behind(other));
  }

  private boolean compareItems(Collection<?> stored, Collection<?> other) {
    if (stored.size() != other.size()) {
      return false;
    }
    Iterator<?> others = other.iterator();
    for (Object item : stored) {
      if (!compare(item, others.next())
          && !(stored instanceof Set && other.stream().anyMatch(any -> compare(item, any)))) {
        return false;
      }
    }
    return true;
  }

  private boolean compareBeans(Object stored, Object other) {
    if (stored.getClass() != other.getClass()) {
      return false;
    } else if (open.size() == MOST_DEPTH || !open.add(stored)) {
      return true;
    }
    boolean same = true;
    for (Field field : fieldsOf(stored.getClass())) {
      Object old = Reflect.read(field, stored);
      Object now = Reflect.read(field, other);
      same =
          same
              && (new Annotated().add(field.getAnnotations()).has("Transient")
                  || areUnloaded(old, now)
                  || compare(old, now));
    }
    open.remove(stored);
    return same;
  }

  /** A relation that was never loaded differs only if it leads to another row, or was replaced. */
  private static boolean areUnloaded(Object stored, Object other) {
    Predicate<Object> unloaded = stored == null ? null : Lazy.unloaded(stored.getClass());
    if (unloaded == null || other == null || !unloaded.test(stored)) {
      return false;
    } else if (Lazy.entityBehind(stored.getClass()) == null) {
      return Lazy.unloaded(other.getClass()) != null;
    }
    return Lazy.entityBehind(other.getClass()) != null && idOf(stored).equals(idOf(other));
  }

  private static Object idOf(Object proxy) {
    return Reflect.call(Reflect.call(proxy, "getHibernateLazyInitializer"), "getIdentifier");
  }
}
