package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Reads arrays, collections and maps. All are mutable, since old code often changes them. */
final class Containers {
  private static final Class<?>[] IMPLEMENTATIONS = {
    ArrayList.class,
    LinkedHashSet.class,
    TreeSet.class,
    LinkedList.class,
    LinkedHashMap.class,
    TreeMap.class,
    ConcurrentHashMap.class
  };

  private Containers() {}

  /** Makes empty containers of a class, whose items or keys are of another; null if it cannot. */
  @SuppressWarnings({"unchecked", "rawtypes"})
  static Supplier<Object> factory(Class<?> type, Class<?> keys) {
    if (type == EnumSet.class || type == EnumMap.class) {
      return !keys.isEnum()
          ? null
          : () -> type == EnumSet.class ? EnumSet.noneOf((Class) keys) : new EnumMap(keys);
    }
    Class<?> concrete = type;
    for (Class<?> implementation : IMPLEMENTATIONS) {
      if (Modifier.isAbstract(concrete.getModifiers()) && type.isAssignableFrom(implementation)) {
        concrete = implementation;
      }
    }
    for (Constructor<?> constructor : concrete.getDeclaredConstructors()) {
      boolean usable =
          Modifier.isPublic(constructor.getModifiers()) || !Reflect.isPlatform(concrete);
      if (constructor.getParameterCount() == 0
          && usable
          && !Modifier.isAbstract(concrete.getModifiers())) {
        return Accessor.creating(constructor)::create;
      }
    }
    return null;
  }

  /** Reads into an array or collection of this class; null if one cannot be made. */
  @SuppressWarnings("unchecked")
  static Reader list(Class<?> type, Class<?> itemClass, Reader items) {
    if (type.isArray()) {
      return in -> {
        int count = in.i32();
        Object array = Array.newInstance(itemClass, count);
        for (int i = 0; i < count; i++) {
          Array.set(array, i, in.item(items, count - i));
        }
        return array;
      };
    }
    Supplier<Object> factory =
        type.isAssignableFrom(ArrayList.class) ? ArrayList::new : factory(type, itemClass);
    if (factory == null) {
      return null;
    }
    return in -> {
      int count = in.i32();
      Collection<Object> collection = (Collection<Object>) factory.get();
      if (collection instanceof ArrayList) {
        ((ArrayList<?>) collection).ensureCapacity(count);
      }
      Collisions collisions = Collisions.watching(collection instanceof Set, itemClass, count);
      for (int i = 0; i < count; i++) {
        Object item = in.item(items, count - i);
        if (collisions != null) {
          collisions.add(item, in);
        }
        collection.add(item);
      }
      return collection;
    };
  }

  @SuppressWarnings("unchecked")
  static Reader map(Supplier<Object> factory, Class<?> keyClass, Reader keys, Reader items) {
    return in -> {
      Map<Object, Object> map = (Map<Object, Object>) factory.get();
      int count = in.i32();
      Collisions collisions = Collisions.watching(true, keyClass, count);
      for (int i = 0; i < count; i++) {
        Object key = keys.read(in);
        if (collisions != null) {
          collisions.add(key, in);
        }
        map.put(key, in.item(items, count - i));
      }
      return map;
    };
  }
}
