package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.model.Reflect;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells what the value of a thread-local is. Anything may be a user, except for known scratch space
 * and for resources, such as a session that a filter has yet to commit and close.
 */
final class ThreadValues {
  /** A larger map or list is a cache, which would be costly to note for each call. */
  private static final int MOST_ITEMS = 256;

  private static final int MOST_DEPTH = 2;

  /** How far into what a thread holds changes are noticed, and in how many objects. */
  private static final int MOST_LEVELS = 5;

  private static final int MOST_NOTED = 1024;

  private static final Pattern SCRATCH =
      Pattern.compile(
          "(\\[[BC]|(\\[L)?(sun\\.(nio|misc)\\.|jdk\\.internal\\.)"
              + "|java\\.(text\\.|math\\.BigDecimal\\$|nio\\.(Heap|Direct|charset))"
              + "|java\\.lang\\.String(Coding|Builder|Buffer)"
              + "|java\\.util\\.(regex\\.|zip\\.|concurrent\\.locks\\.|Random|GregorianCalendar)"
              + "|java\\.security\\.(MessageDigest|SecureRandom)|javax\\.crypto\\.(Cipher|Mac)$"
              + "|io\\.netty\\.(buffer\\.|util\\.Recycler)"
              + "|com\\.zaxxer\\.hikari\\.util\\.|.*\\.BufferRecycler$).*");

  /** Resources that are not, or not in every version, {@code AutoCloseable}. */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "org\\.hibernate\\.(Session|StatelessSession|Transaction)"
              + "|org\\.springframework\\.transaction\\.(support\\.ResourceHolder"
              + "|support\\.TransactionSynchronization|TransactionStatus)"
              + "|org\\.apache\\.ibatis\\.session\\.SqlSession"
              + "|(javax|jakarta)\\.(persistence\\.Entity(Manager|Transaction)"
              + "|transaction\\.Transaction|jms\\.(Session|Connection))");

  private enum Sort {
    SCRATCH,
    RESOURCE,
    /** A soft or weak reference, which is whatever it refers to. */
    REFERENCE,
    OTHER
  }

  private final Map<Class<?>, Sort> sorts = new ConcurrentHashMap<>();
  private final Map<Class<?>, HolderClass> holders = new ConcurrentHashMap<>();

  /** Whether this value is left on the thread as it is. */
  boolean stays(Object value) {
    Sort sort = sortOf(value);
    if (sort == Sort.REFERENCE) {
      Object referent = ((Reference<?>) value).get();
      return referent == null || sortOf(referent) == Sort.SCRATCH;
    }
    return sort == Sort.SCRATCH || sort == Sort.RESOURCE;
  }

  /** Whether it is a resource, or a container of nothing else. */
  boolean isResource(Object value) {
    return isResource(value, MOST_DEPTH);
  }

  private boolean isResource(Object value, int depth) {
    if (value == null) {
      return false;
    } else if (sortOf(value) == Sort.RESOURCE) {
      return true;
    }
    Collection<?> items = depth == 0 ? null : contentsOf(value);
    return items != null
        && items.size() <= MOST_ITEMS
        && items.stream().anyMatch(Objects::nonNull)
        && items.stream().allMatch(item -> item == null || isResource(item, depth - 1));
  }

  private static Collection<?> contentsOf(Object value) {
    if (value instanceof Object[]) {
      return Arrays.asList((Object[]) value);
    } else if (value instanceof Optional) {
      return Collections.singleton(((Optional<?>) value).orElse(null));
    } else if (value instanceof AtomicReference) {
      return Collections.singleton(((AtomicReference<?>) value).get());
    }
    return itemsOf(value);
  }

  private boolean isAllResources(Collection<?> items) {
    return items.stream().allMatch(this::isResource);
  }

  /** A resource that the call opened has to stay, and one that it closed must not come back. */
  boolean mayRestore(Object old, Object now) {
    return !isResource(old)
        && (old == null || !holderOf(old).holdsResource(old, this))
        && (now == null || !(stays(now) || reduceToResources(now)));
  }

  private Sort sortOf(Object value) {
    Sort known = sorts.get(value.getClass());
    return known != null ? known : sorts.computeIfAbsent(value.getClass(), ThreadValues::sort);
  }

  private static Sort sort(Class<?> type) {
    if (SCRATCH.matcher(type.getName()).matches()) {
      return Sort.SCRATCH;
    } else if (Reference.class.isAssignableFrom(type)) {
      return Sort.REFERENCE;
    }
    for (Class<?> supertype : Reflect.supertypes(type)) {
      if (RESOURCE.matcher(supertype.getName()).matches()) {
        return Sort.RESOURCE;
      }
    }
    if (!AutoCloseable.class.isAssignableFrom(type)) {
      return Sort.OTHER;
    } else if (isLibraryResource(type)) {
      return Sort.RESOURCE;
    }
    // A user's context is often closeable only so that try-with-resources can clear it.
    HolderClass holder = new HolderClass(type);
    return holder.looksLikeIdentity || holder.isPlainData() ? Sort.OTHER : Sort.RESOURCE;
  }

  private static boolean isLibraryResource(Class<?> type) {
    return Reflect.isPlatform(type)
        || Reflect.is(type, "java.sql.Wrapper", "java.net.Socket")
        || Reflect.startsWithAny(type.getName(), "redis.clients.", "com.mongodb.", "com.rabbitmq.");
  }

  /**
   * If a new value holds a resource, it has to stay. Then this takes from it what could be a user,
   * and returns true.
   */
  boolean reduceToResources(Object value) {
    Collection<?> items = itemsOf(value);
    try {
      if (isResource(value)) {
        return true;
      } else if (items == null) {
        return holderOf(value).reduceToResources(value, this);
      }
      // A map of connections often holds each in a wrapper of the application's own.
      Predicate<Object> stays =
          item ->
              isResource(item) || (item != null && holderOf(item).reduceToResources(item, this));
      if (items.stream().noneMatch(stays)) {
        return false;
      }
      if (!items.stream().allMatch(stays)) {
        items.removeIf(stays.negate());
      }
      return true;
    } catch (RuntimeException unchangeable) {
      return false;
    }
  }

  /** Null for all but the JDK's collections and maps, since looking into another may load it. */
  static Collection<?> itemsOf(Object value) {
    if (value instanceof Map) {
      return isJdks(value) ? ((Map<?, ?>) value).values() : null;
    }
    return value instanceof Collection && isJdks(value) ? (Collection<?>) value : null;
  }

  private static boolean isJdks(Object container) {
    Class<?> type = container.getClass();
    while (!type.getName().startsWith("java.")) {
      type = type.getSuperclass();
    }
    return type != Object.class && type != Proxy.class && !Modifier.isAbstract(type.getModifiers());
  }

  /**
   * Notes what a value holds, since a call may put its user inside one that the thread already has.
   *
   * @return takes that out again; null if the value can hold nothing
   */
  Runnable undoFor(Object value) {
    if (value instanceof String || value instanceof Long || value instanceof Integer) {
      return null;
    }
    List<Runnable> undos = new ArrayList<>();
    note(value, 0, Collections.newSetFromMap(new IdentityHashMap<>(4)), undos);
    return undos.isEmpty() ? null : () -> undos.forEach(ThreadValues::attempt);
  }

  private static void attempt(Runnable undo) {
    try {
      undo.run();
    } catch (RuntimeException viewOrShared) {
      // Then it is not this thread's own, and holds nothing for this thread alone.
      return;
    }
  }

  private void note(Object value, int level, Set<Object> seen, List<Runnable> undos) {
    if (value == null || (level > 0 && !mayBeOwn(value, level))) {
      return;
    } else if (level == MOST_LEVELS || seen.size() == MOST_NOTED || !seen.add(value)) {
      return;
    }
    try {
      Runnable undo = undoForSurface(value);
      if (undo != null) {
        undos.add(undo);
      }
      Collection<?> items = contentsOf(value);
      Collection<?> inner = items != null ? items : holderOf(value).heldBy(value);
      if (inner.size() <= MOST_ITEMS) {
        inner.forEach(item -> note(item, level + 1, seen, undos));
      }
    } catch (RuntimeException sharedWithOtherThreads) {
      return;
    }
  }

  /** What other threads use too must not be put back, since their changes would go with ours. */
  private boolean mayBeOwn(Object inner, int level) {
    if (stays(inner)) {
      return false;
    } else if (inner.getClass().isArray() || inner instanceof AtomicReference) {
      return true;
    } else if (inner.getClass().getName().startsWith("java.util.concurrent.")) {
      // A context's attributes are often such a map, from habit.
      return level == 1 && inner instanceof Map;
    }
    return contentsOf(inner) != null || (holderOf(inner).isOwnData && !holderOf(inner).isMachinery);
  }

  @SuppressWarnings("unchecked")
  private Runnable undoForSurface(Object value) {
    if (value instanceof AtomicReference) {
      AtomicReference<Object> box = (AtomicReference<Object>) value;
      Object old = box.get();
      return () -> box.updateAndGet(now -> now != old && mayRestore(old, now) ? old : now);
    } else if (value instanceof AtomicLong) {
      // Any other is a counter.
      return ((AtomicLong) value).get() == 0 ? () -> ((AtomicLong) value).set(0) : null;
    } else if (value.getClass().isArray()) {
      return undoForArray(value);
    }
    Collection<?> items = itemsOf(value);
    if (items == null) {
      return holderOf(value).undoFor(value, this);
    }
    if (items.size() > MOST_ITEMS) {
      return null;
    }
    return value instanceof Map
        ? undoForMap((Map<Object, Object>) value)
        : undoForCollection((Collection<Object>) value);
  }

  private Runnable undoForArray(Object array) {
    int length = Array.getLength(array);
    if (length > MOST_ITEMS) {
      return null;
    }
    Object old = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, old, 0, length);
    return () -> {
      for (int i = 0; i < length; i++) {
        Object now = Array.get(array, i);
        if (now != null && !stays(now)) {
          System.arraycopy(old, i, array, i, 1);
        }
      }
    };
  }

  private Runnable undoForMap(Map<Object, Object> map) {
    Object[] keys = new Object[map.size()];
    Object[] old = new Object[keys.length];
    int count = 0;
    for (Map.Entry<Object, Object> entry : map.entrySet()) {
      keys[count] = entry.getKey();
      old[count++] = entry.getValue();
    }
    return () -> {
      if (isSame(old, map.values()) && isSame(keys, map.keySet())) {
        return;
      }
      List<Object> known = Arrays.asList(keys);
      for (Object key : map.keySet().toArray()) {
        if (!known.contains(key) && mayRestore(null, map.get(key))) {
          map.remove(key);
        }
      }
      for (int i = 0; i < keys.length; i++) {
        Object now = map.get(keys[i]);
        if (now != old[i] && mayRestore(old[i], now)) {
          map.put(keys[i], old[i]);
        }
      }
    };
  }

  private Runnable undoForCollection(Collection<Object> items) {
    Object[] old = items.toArray();
    return () -> {
      if (!isSame(old, items) && !(isAllResources(Arrays.asList(old)) && isAllResources(items))) {
        List<Object> kept = new ArrayList<>(Arrays.asList(old));
        kept.removeIf(this::isResource);
        items.stream().filter(this::isResource).forEach(kept::add);
        items.clear();
        items.addAll(kept);
      }
    };
  }

  private static boolean isSame(Object[] old, Collection<?> items) {
    int count = 0;
    for (Object item : items) {
      if (count == old.length || item != old[count++]) {
        return false;
      }
    }
    return count == old.length;
  }

  HolderClass holderOf(Object value) {
    HolderClass known = holders.get(value.getClass());
    return known != null ? known : holders.computeIfAbsent(value.getClass(), HolderClass::new);
  }
}
