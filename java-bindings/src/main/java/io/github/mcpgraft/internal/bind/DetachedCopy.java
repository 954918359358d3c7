package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Copies a stored entity, with all that it holds, for one call. The original is a session's or a
 * cache's, so a change to it would be saved or seen whatever the method then decided.
 */
final class DetachedCopy {
  private static final int MOST_OBJECTS = 200_000;

  private final Map<Object, Object> copies = new IdentityHashMap<>();
  private final Set<Object> made = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Object> ofOrm = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Class<?>, Boolean> changeable = new HashMap<>();

  private final List<Object> unloaded = new ArrayList<>();

  /** Work lists, since a chain of entities may be longer than the stack is deep. */
  private final Deque<Runnable> toFill = new ArrayDeque<>();

  /** Sets and maps come last, innermost first, as they need their members' hash codes. */
  private final Deque<Runnable> toHash = new ArrayDeque<>();

  /** An object that may be changed in place of this one, which is loaded if it is not yet. */
  Object own(Object original) {
    if (original == null || made.contains(original)) {
      return original;
    }
    Object entity = behind(original);
    Object copy = copies.get(entity);
    if (copy == null) {
      copy = isContainer(entity) ? container(entity, Object.class) : bean(entity, true);
    }
    while (!toFill.isEmpty() || !toHash.isEmpty()) {
      (toFill.isEmpty() ? toHash : toFill).pop().run();
    }
    return copy;
  }

  /** Whether this is an ORM's own collection, or the copy of one. */
  boolean isOrms(Object collection) {
    return ofOrm.contains(collection) || Lazy.unloaded(collection.getClass()) != null;
  }

  /** The objects that have been copied. */
  Set<Object> originals() {
    return copies.keySet();
  }

  /**
   * Gives the copies collections of Hibernate's own again, once those of the originals are
   * detached. {@code Session.update} finds the rows that were removed only by such a collection's
   * snapshot.
   */
  void restoreSnapshots() throws IllegalAccessException {
    for (Map.Entry<Object, Object> pair : copies.entrySet()) {
      Object copy = pair.getValue();
      for (Field field : StoredState.fieldsOf(copy.getClass())) {
        Object old = isContainer(copy) ? null : field.get(pair.getKey());
        if (isContainer(old) && copies.containsKey(old) && isOrms(old)) {
          field.set(copy, tracked(old, field.get(copy), copy));
        }
      }
    }
  }

  /** A twin of a detached collection of Hibernate's, around other items; else those items. */
  private static Object tracked(Object old, Object items, Object owner)
      throws IllegalAccessException {
    if (!old.getClass().getName().matches("org\\.hibernate\\..*\\.Persistent(Bag|Set|List|Map)")
        || Reflect.call(old, "getSession") != null) {
      return items;
    }
    Object twin = instance(old.getClass());
    for (Field field : StoredState.fieldsOf(old.getClass())) {
      boolean isStorage = field.getName().matches("bag|set|list|map");
      if (isStorage && !field.getType().isInstance(items)) {
        return items;
      }
      field.set(twin, isStorage ? items : field.getName().equals("owner") ? owner : field.get(old));
    }
    if (!StoredState.same(old, items)) {
      Reflect.call(twin, "dirty");
    }
    return twin;
  }

  /** The lazy relations that the copy shares with the original. */
  List<Object> unloaded() {
    return unloaded;
  }

  /**
   * Gives a bean that was rebuilt what its constructor or builder had no way to take.
   *
   * @param unchanged the bean as it is rebuilt with no change, or null. Where that agrees with the
   *     stored one, the creator takes or derives the field
   */
  static void carryOver(Object from, Object to, Object unchanged, Predicate<String> isChanged)
      throws IllegalAccessException {
    if (from.getClass() != to.getClass() || isRecord(to.getClass())) {
      return;
    }
    for (Field field : StoredState.fieldsOf(to.getClass())) {
      boolean cachesHashCode =
          (field.getType() == int.class || field.getType() == Integer.class)
              && !Modifier.isFinal(field.getModifiers())
              && field.getName().matches("(?i).*hashCode.*|hash");
      if (cachesHashCode || isChanged.test(field.getName())) {
        continue;
      }
      Object stored = Reflect.read(field, from);
      if (unchanged == null
          ? StoredState.isBlank(field, to)
          : !StoredState.same(stored, field.get(unchanged))) {
        field.set(to, stored);
      }
    }
  }

  private static boolean isRecord(Class<?> type) {
    return Reflect.is(type, "java.lang.Record");
  }

  /** The entity behind a proxy, whose own fields are all empty. */
  static Object behind(Object value) {
    Function<Object, Object> loader = Lazy.entityBehind(value.getClass());
    return loader == null ? value : loader.apply(value);
  }

  /** A copy, which is filled later; or the value itself if it cannot change or is not loaded. */
  private Object copyOf(Object original, Class<?> declared) {
    if (original == null) {
      return null;
    } else if (isUnloaded(original)) {
      unloaded.add(original);
      return original;
    }
    Object value = behind(original);
    Object known = copies.get(value);
    if (known != null) {
      return declared.isInstance(known) ? known : original;
    } else if (value instanceof Optional) {
      return ((Optional<?>) value).map(held -> copyOf(held, Object.class));
    } else if (value.getClass() == AtomicReference.class) {
      AtomicReference<Object> box = new AtomicReference<>();
      toFill.add(() -> box.set(copyOf(((AtomicReference<?>) value).get(), Object.class)));
      return note(value, box);
    } else if (value.getClass().isArray()) {
      return array(value);
    } else if (isContainer(value)) {
      return container(value, declared);
    }
    Object simple = JdkValues.copy(value);
    if (simple != null) {
      return declared.isInstance(simple) ? simple : original;
    }
    boolean copied = changeable.computeIfAbsent(value.getClass(), DetachedCopy::isChangeable);
    return copied ? bean(value, false) : original;
  }

  private static boolean isContainer(Object value) {
    return value instanceof Collection || value instanceof Map;
  }

  private static boolean isUnloaded(Object value) {
    Predicate<Object> unloaded = Lazy.unloaded(value.getClass());
    return unloaded != null && unloaded.test(value);
  }

  /** Whether a class is data that can change, and not a constant or a service. */
  private static boolean isChangeable(Class<?> type) {
    if (Reflect.isPlatform(type)
        || Enum.class.isAssignableFrom(type)
        || Proxy.isProxyClass(type)
        || AutoCloseable.class.isAssignableFrom(type)
        || loadsItself(type)
        || Annotated.ofClass(type).has("Component", "Service", "Repository")) {
      return false;
    }
    boolean isBean =
        Arrays.stream(type.getDeclaredConstructors()).anyMatch(c -> c.getParameterCount() == 0)
            || Arrays.stream(type.getMethods()).anyMatch(m -> m.getName().startsWith("set"));
    return isBean && hasPlainParent(type);
  }

  /** The fields of a platform's class cannot be copied. */
  private static boolean hasPlainParent(Class<?> type) {
    Class<?> parent = type;
    while (!Reflect.isPlatform(parent)) {
      parent = parent.getSuperclass();
    }
    return parent == Object.class;
  }

  /** Whether its getters fill its fields, as in MyBatis's proxies and in woven entities. */
  private static boolean loadsItself(Class<?> type) {
    return Proxies.userClass(type) != type
        || Reflect.is(
            type,
            "org.hibernate.engine.spi.PersistentAttributeInterceptable",
            "org.eclipse.persistence.internal.weaving.PersistenceWeavedLazy");
  }

  private Object note(Object original, Object copy) {
    if (made.size() == MOST_OBJECTS) {
      throw new ToolException(
          "The call was not made: the stored record holds over "
              + MOST_OBJECTS
              + " objects. The server's loadFirst(...) must load less.");
    }
    copies.put(original, copy);
    made.add(copy);
    return copy;
  }

  private Object bean(Object original, boolean whole) {
    Class<?> type = Proxies.userClass(original.getClass());
    if (isRecord(type)) {
      // A change makes a new one anyway.
      return original;
    }
    Object copy = note(original, instance(type));
    toFill.add(() -> copyFields(original, copy, whole));
    return copy;
  }

  private void copyFields(Object original, Object copy, boolean whole) {
    boolean asksGetters = loadsItself(original.getClass());
    for (Class<?> type = copy.getClass(); !Reflect.isPlatform(type); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())
            || Reflect.startsWithAny(field.getName(), "$$_hibernate_", "_persistence_")) {
          continue;
        }
        Method getter = whole ? getterOf(field) : null;
        if (asksGetters && getter != null) {
          Reflect.invoke(getter, original);
        }
        try {
          Object value = Reflect.open(field).get(original);
          if (whole && isContainer(value) && isUnloaded(value) && isSavedWithOwner(field, getter)) {
            load(value);
          }
          boolean isLink = Modifier.isTransient(field.getModifiers()) && !isContainer(value);
          field.set(copy, isLink || field.isSynthetic() ? value : copyOf(value, field.getType()));
        } catch (IllegalAccessException failure) {
          throw Reflect.rethrow(failure);
        }
      }
    }
  }

  private static Method getterOf(Field field) {
    String name = field.getName();
    return Reflect.method(
        field.getDeclaringClass(),
        "get" + Character.toUpperCase(name.charAt(0)) + name.substring(1));
  }

  /** The far side of a relation may be huge, and without a cascade no change to it is saved. */
  private static boolean isSavedWithOwner(Field field, Method getter) {
    Annotated marks = new Annotated().add(field.getAnnotations());
    if (getter != null) {
      marks.add(getter.getAnnotations());
    }
    return marks.text("OneToMany.mappedBy", "ManyToMany.mappedBy") == null
        || !marks.values("OneToMany.cascade", "ManyToMany.cascade", "Cascade.value").isEmpty()
        || marks.says(true, "OneToMany.orphanRemoval");
  }

  private static void load(Object lazy) {
    try {
      (lazy instanceof Map ? ((Map<?, ?>) lazy).keySet() : (Collection<?>) lazy).iterator();
    } catch (RuntimeException failure) {
      // Without its session it cannot change either, and a save leaves it as it is stored.
      if (!Reflect.is(failure.getClass(), "org.hibernate.LazyInitializationException")) {
        throw failure;
      }
    }
  }

  private Object array(Object original) {
    Class<?> item = original.getClass().getComponentType();
    int length = Array.getLength(original);
    Object copy = note(original, Array.newInstance(item, length));
    System.arraycopy(original, 0, copy, 0, length);
    if (!item.isPrimitive()) {
      toFill.add(() -> Arrays.asList((Object[]) copy).replaceAll(each -> copyOf(each, item)));
    }
    return copy;
  }

  @SuppressWarnings("unchecked")
  private Object container(Object original, Class<?> declared) {
    Object copy = emptyLike(original);
    if (!declared.isInstance(copy)) {
      // A library's immutable collection.
      return original;
    }
    note(original, copy);
    if (isOrms(original)) {
      ofOrm.add(copy);
    }
    toFill.add(
        () -> {
          copyFields(original, copy, false);
          List<Object> items = new ArrayList<>();
          if (copy instanceof Map) {
            ((Map<?, ?>) original).forEach((key, value) -> Collections.addAll(items, key, value));
          } else {
            items.addAll((Collection<?>) original);
          }
          items.replaceAll(item -> copyOf(item, Object.class));
          if (copy instanceof Map) {
            toHash.push(() -> putAll((Map<Object, Object>) copy, items));
          } else if (copy instanceof List) {
            ((List<Object>) copy).addAll(items);
          } else {
            toHash.push(() -> ((Collection<Object>) copy).addAll(items));
          }
        });
    return copy;
  }

  private static void putAll(Map<Object, Object> map, List<Object> keysAndValues) {
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      map.put(keysAndValues.get(i), keysAndValues.get(i + 1));
    }
  }

  private static Object emptyLike(Object original) {
    Class<?> type = original.getClass();
    if (original instanceof SortedSet) {
      return new TreeSet<>(((SortedSet<?>) original).comparator());
    } else if (original instanceof SortedMap) {
      return new TreeMap<>(((SortedMap<?, ?>) original).comparator());
    } else if (original instanceof EnumSet) {
      return ((EnumSet<?>) original).clone();
    } else if (original instanceof EnumMap) {
      return ((EnumMap<?, ?>) original).clone();
    }
    // One that wraps another in a field, as an ORM's does, would be filled twice.
    Class<?> storage = type;
    while (!Reflect.isPlatform(storage)) {
      storage = storage.getSuperclass();
    }
    if (storage != Object.class
        && !Modifier.isAbstract(storage.getModifiers())
        && Lazy.unloaded(type) == null
        && Modifier.isPublic(type.getModifiers())
        && Arrays.stream(type.getConstructors()).anyMatch(c -> c.getParameterCount() == 0)) {
      return instance(type);
    }
    return original instanceof Map
        ? new LinkedHashMap<>()
        : original instanceof Set ? new LinkedHashSet<>() : new ArrayList<>();
  }

  private static Object instance(Class<?> type) {
    try {
      try {
        return Reflect.open(type.getDeclaredConstructor()).newInstance();
      } catch (NoSuchMethodException takesValues) {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field only = unsafe.getDeclaredField("theUnsafe");
        only.setAccessible(true);
        return unsafe.getMethod("allocateInstance", Class.class).invoke(only.get(null), type);
      }
    } catch (ReflectiveOperationException failure) {
      throw Reflect.rethrow(failure);
    }
  }
}
