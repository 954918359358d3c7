package io.github.mcpgraft.internal.toolfile;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.ContainerProxies;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.BeanContainer;
import io.github.mcpgraft.internal.spec.ToolFileSpec;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds the objects and classes that a file names. Every search for a bean comes through here. */
final class Beans {
  private static final String[] KNOWN_PACKAGES = {
    "", "java.lang.", "java.util.", "java.math.", "java.time."
  };
  private static final Class<?>[] PRIMITIVES = {
    boolean.class,
    byte.class,
    char.class,
    short.class,
    int.class,
    long.class,
    float.class,
    double.class
  };

  /** An object that we made of such a class would lack its collaborators, and its guards. */
  private static final String[] MANAGED = {
    "Component",
    "Service",
    "Repository",
    "Controller",
    "RestController",
    "Stateless",
    "Stateful",
    "Singleton",
    "Named",
    "ApplicationScoped",
    "RequestScoped",
    "SessionScoped"
  };

  private final ToolFileSpec spec;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  /** So that all tools, before and after a reload, share one object. */
  private final Map<String, Object> found = new HashMap<>();

  Beans(ToolFileSpec spec) {
    this.spec = spec;
  }

  /** The object with this name, or of this class. */
  Object find(String text) {
    Object bean = found.get(text);
    if (bean == null) {
      bean = search(text);
      found.put(text, bean);
    }
    return bean;
  }

  <T> T find(String text, Class<T> type) {
    Object bean = find(text);
    if (!type.isInstance(bean)) {
      throw new Misuse("%s is no %s.", text, type.getName());
    }
    return type.cast(bean);
  }

  /** Whether a container has a bean of this class. */
  boolean has(String className) {
    Class<?> type = load(className);
    return type != null && !namesOf(type::equals).isEmpty();
  }

  private Object search(String text) {
    Object bean = spec.namedBeans.get(text);
    for (BeanContainer container : spec.containers) {
      bean = bean == null ? container.named(text) : bean;
    }
    if (bean != null) {
      return bean;
    }
    Class<?> type = load(text);
    if (type != null) {
      return ofType(type);
    }
    List<String> namesakes = namesOf(candidate -> candidate.getSimpleName().equals(text));
    if (!namesakes.isEmpty()) {
      return only(namesakes, text);
    }
    Set<String> names = types().keySet();
    throw new Misuse(
        "there is no bean or class \"%s\". %s",
        text,
        names.isEmpty() || text.contains(".")
            ? "Write a class with its package."
            : Names.suggest(text, names));
  }

  private Object ofType(Class<?> type) {
    for (BeanContainer container : spec.containers) {
      Object bean = container.ofType(type);
      if (bean != null) {
        return bean;
      }
    }
    List<String> names = namesOf(type::equals);
    if (!names.isEmpty()) {
      return only(names, type.getName());
    }
    // Behind a JDK proxy, a bean is known only by its interfaces.
    names =
        namesOf(
            candidate ->
                candidate.isInterface()
                    && !Reflect.isPlatform(candidate)
                    && candidate.isAssignableFrom(type));
    names.removeIf(name -> Proxies.realClass(find(name)) != type);
    return names.isEmpty() ? create(type) : only(names, type.getName());
  }

  private Object only(List<String> names, String type) {
    if (names.size() > 1) {
      throw new Misuse("several beans are a %s. Name one of: %s.", type, Names.list(names));
    }
    return find(names.get(0));
  }

  /** The beans that have such a class among their supertypes. */
  private List<String> namesOf(Predicate<Class<?>> wanted) {
    Map<String, Class<?>> types = types();
    types.values().removeIf(type -> Reflect.supertypes(type).stream().noneMatch(wanted));
    return new ArrayList<>(types.keySet());
  }

  private Map<String, Class<?>> types() {
    Map<String, Class<?>> types = new TreeMap<>();
    spec.containers.forEach(container -> types.putAll(container.types()));
    spec.namedBeans.forEach((name, bean) -> types.put(name, bean.getClass()));
    return types;
  }

  private Object create(Class<?> type) {
    try {
      Method singleton = Reflect.method(type, "getInstance");
      if (singleton != null && Modifier.isStatic(singleton.getModifiers())) {
        return Objects.requireNonNull(singleton.invoke(null), "getInstance() gave null");
      }
      for (Field field : type.getFields()) {
        if (field.getName().equals("INSTANCE") && Modifier.isStatic(field.getModifiers())) {
          return Objects.requireNonNull(Reflect.read(field, null), "INSTANCE is null");
        }
      }
      if (spec.containers.isEmpty() && !Annotated.ofClass(type).has(MANAGED)) {
        return Reflect.open(type.getConstructor()).newInstance();
      }
    } catch (NoSuchMethodException | InstantiationException none) {
      throw new Misuse(
          "%s has no public constructor without parameters, and no getInstance(). Hand its object"
              + " to the builder's bean method.",
          type.getName());
    } catch (ReflectiveOperationException failure) {
      throw Reflect.rethrow(failure);
    }
    if (ContainerProxies.isSessionBean(type)) {
      throw new Misuse(
          "CDI does not know the EJB %s. Write its JNDI name, such as java:app/MODULE/%s.",
          type.getName(), type.getSimpleName());
    }
    throw new Misuse(
        "the application has no bean of %s. Check its profile; if it belongs to a"
            + " DispatcherServlet, that needs load-on-startup.",
        type.getName());
  }

  /** The class of this name. */
  Class<?> type(String name) {
    Class<?> type = load(name);
    if (type == null) {
      throw new Misuse("there is no class \"%s\". Write it with its package.", name);
    }
    return type;
  }

  /** Null if there is none. A nested class may be written with a dot. */
  Class<?> load(String name) {
    if (name.endsWith("[]")) {
      Class<?> item = load(name.substring(0, name.length() - 2));
      return item == null ? null : Array.newInstance(item, 0).getClass();
    }
    for (Class<?> primitive : PRIMITIVES) {
      if (primitive.getName().equals(name)) {
        return primitive;
      }
    }
    String nested = name.replaceAll("(?<=\\b\\p{Lu}\\w{0,99})\\.", "\\$");
    for (String prefix : KNOWN_PACKAGES) {
      try {
        return Class.forName(prefix + (prefix.isEmpty() ? nested : name), false, loader);
      } catch (ClassNotFoundException | NoClassDefFoundError absent) {
        continue;
      }
    }
    return null;
  }
}
