package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A class whose objects, kept in a thread-local, may hold a user in one of their fields. */
final class HolderClass {
  private static final Pattern IDENTITY =
      Pattern.compile(
          "(?i)user|principal|subject|tenant|account|login|auth|member|operator|caller|identity"
              + "|customer|employee|staff|role|token|uid\\b|current");

  /** What serves every thread, and so is neither put back nor a reason to keep its holder. */
  private static final Pattern SHARED =
      Pattern.compile(
          ".*(Service|Dao|DAO|Repository|Mapper|Cache|Pool|Registry|Store|Factory|DataSource|Executor|Client)(Impl)?");

  /** Their objects lead to containers, pools and buffers, whose state is theirs to keep. */
  private static final String[] LIBRARIES =
      ("org.springframework. org.apache. org.hibernate. org.eclipse. org.jboss. org.glassfish."
              + " org.slf4j. org.h2. org.postgresql. org.mybatis. org.junit. ch.qos. io.netty. io.undertow."
              + " io.micrometer. io.opentelemetry. io.grpc. io.github.mcpgraft.internal. reactor. brave."
              + " com.fasterxml. tools.jackson. com.google. com.alibaba. com.zaxxer. com.mysql. com.sun."
              + " com.ibm. oracle. weblogic. jakarta. groovy. org.codehaus. scala. kotlin."
              + " org.mortbay. com.caucho. org.wildfly. org.xnio. io.vertx. akka.")
          .split(" ");

  /** A class with a field of such a type is at work for other threads too. */
  private static final String[] MACHINE_PARTS =
      ("java.lang.Thread java.util.Timer java.util.concurrent.Executor java.net.Socket"
              + " java.util.concurrent.locks.Lock java.nio.Buffer java.nio.channels.Channel"
              + " java.nio.channels.Selector java.nio.channels.SelectionKey java.io.InputStream"
              + " java.io.OutputStream java.io.Reader java.io.Writer")
          .split(" ");

  /** Whether it is the application's plain data, all of whose fields may be put back. */
  final boolean isOwnData;

  /** As a connection of a server's is: what it leads to is shared, except for a user. */
  final boolean isMachinery;

  private final boolean isService;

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
    boolean isContext = shortName(type).matches(".*(Context|Ctx|Scope|Holder)");
    boolean ofLibrary =
        Reflect.isPlatform(type)
            || Reflect.startsWithAny(type.getName(), LIBRARIES)
            || isContainers(type);
    mayBeShared = Serializable.class.isAssignableFrom(type) && (ofLibrary || !isContext);
    isService =
        SHARED.matcher(shortName(type)).matches()
            || Proxies.userClass(type) != type
            || Annotated.ofClass(type).has("Component", "Service", "Repository");
    isEntity = Annotated.ofClass(type).has("Entity");
    isOwnData = !ofLibrary && !mayBeShared && !isService && !isEntity;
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
    looksLikeIdentity = !ofIdentity.isEmpty() || isNamedLikeIdentity || isContext;
    isMachinery =
        !isContext
            && !isNamedLikeIdentity
            && fields.stream().anyMatch(field -> Reflect.is(field.getType(), MACHINE_PARTS));
  }

  /** Whether it comes with the servlet API, from outside the application that holds this jar. */
  private static boolean isContainers(Class<?> type) {
    Class<?> api = Reflect.load("javax.servlet.Servlet", type);
    api = api != null ? api : Reflect.load("jakarta.servlet.Servlet", type);
    return api != null
        && api.getClassLoader() == type.getClassLoader()
        && api.getClassLoader() != HolderClass.class.getClassLoader();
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
    if (isNamedLikeIdentity || !holdsResource(holder, values)) {
      return false;
    }
    List<Field> due = new ArrayList<>(ofIdentity);
    due.removeIf(field -> values.isResource(read(field, holder)));
    if (due.stream().anyMatch(field -> Modifier.isFinal(field.getModifiers()))) {
      // It was made for one user, and cannot serve another.
      return false;
    }
    due.forEach(field -> write(field, holder, blankOf(field)));
    wipe(holder, values, 2);
    return true;
  }

  /** Whether it holds a connection or the like, as opposed to a pool of them. */
  boolean holdsResource(Object holder, ThreadValues values) {
    for (Field field : fields) {
      Object held = field.getType().isPrimitive() ? null : read(field, holder);
      if (values.isResource(held) && !values.holderOf(held).isService) {
        return true;
      }
    }
    return false;
  }

  /** Leaves the resources, and what says how to finish with them. */
  private void wipe(Object holder, ThreadValues values, int depth) {
    for (Field field : isOwnData && depth > 0 ? fields : Collections.<Field>emptyList()) {
      Object held = read(field, holder);
      if (isBlank(held) || isProgress(field) || values.stays(held) || values.isResource(held)) {
        continue;
      }
      HolderClass inner = values.holderOf(held);
      boolean isFinal = Modifier.isFinal(field.getModifiers());
      if (ThreadValues.itemsOf(held) != null) {
        if (!values.reduceToResources(held)) {
          write(field, holder, emptyLike(held));
        }
      } else if (inner.isOwnData && (isFinal || inner.holdsResource(held, values))) {
        inner.wipe(held, values, inner.isMachinery ? 0 : depth - 1);
      } else if (!inner.isService && (!isFinal || held instanceof Comparable)) {
        write(field, holder, blankOf(field));
      }
    }
  }

  /** A new one, since others may share the old. */
  private static Object emptyLike(Object container) {
    try {
      return container.getClass().getConstructor().newInstance();
    } catch (ReflectiveOperationException unchangeable) {
      return null;
    }
  }

  /** Whether a field may say how far the work with a resource has come. */
  private boolean isProgress(Field field) {
    Class<?> type = field.getType();
    return !ofIdentity.contains(field)
        && (type == boolean.class
            || type.isEnum()
            || (type == int.class && field.getName().matches("(?i).*(depth|count|level|nest).*")));
  }

  /** The values in it that may be holders in their turn. */
  List<Object> heldBy(Object holder) {
    if (slots != null) {
      return Arrays.asList((Object[]) read(slots, holder));
    }
    List<Object> held = new ArrayList<>();
    boolean blank = !isOwnData && isBlankHolder(holder);
    for (Field field : fields) {
      Object value = isEntity || field.getType().isPrimitive() ? null : read(field, holder);
      boolean isBag = looksLikeIdentity && !mayBeShared && value instanceof Map;
      if ((isOwnData && (!isMachinery || ofIdentity.contains(field)))
          || (ThreadValues.itemsOf(value) != null && (blank || isBag || namesUser(field, value)))) {
        held.add(value);
      }
    }
    return held;
  }

  private boolean isBlankHolder(Object holder) {
    return fields.stream().allMatch(field -> isBlank(read(field, holder)));
  }

  private boolean namesUser(Field field, Object old) {
    return ((isNamedLikeIdentity || ofIdentity.contains(field)) && !mayBeShared)
        || (ofIdentity.contains(field) && isBlank(old));
  }

  /**
   * The application's own data gets back every field, and so does a blank holder. Any other belongs
   * to a session or a library, and gets back only the fields that may name a user.
   */
  Runnable undoFor(Object holder, ThreadValues values) {
    if (fields.isEmpty() || isEntity) {
      return null;
    }
    if (slots != null) {
      Object[] old = ((Object[]) read(slots, holder)).clone();
      return () -> restoreSlots(holder, old, values);
    }
    boolean whole = isOwnData || isBlankHolder(holder);
    if (!whole && !looksLikeIdentity) {
      return null;
    }
    List<Runnable> undos = new ArrayList<>();
    for (Field field : fields) {
      Object old = read(field, holder);
      if ((whole || namesUser(field, old)) && !Modifier.isFinal(field.getModifiers())) {
        undos.add(() -> restore(field, holder, old, values));
      }
    }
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

  private void restore(Field field, Object holder, Object old, ThreadValues values) {
    Object now = read(field, holder);
    boolean same = field.getType().isPrimitive() ? now.equals(old) : now == old;
    if (!same
        && values.mayRestore(old, now)
        && !(isProgress(field) && holdsResource(holder, values))) {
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
