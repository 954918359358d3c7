package io.github.mcpgraft.internal.model;

import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** An application's CDI {@code BeanManager}, javax or jakarta. A "bean" is CDI's description. */
public final class Cdi {
  private final Methods methods = new Methods();
  private final Object manager;

  /** Null before CDI 2.0. */
  private final Object requestController;

  private final Class<?> controllerType;

  private Cdi(Object manager) {
    this.manager = manager;
    controllerType = type("context.control.RequestContextController");
    requestController = controllerType == null ? null : resolve(beansOf(controllerType));
  }

  /** That of the current thread's component, or null. */
  public static Cdi find() {
    Object manager = type("inject.Any") == null ? null : Jndi.find("java:comp/BeanManager");
    return manager == null ? null : new Cdi(manager);
  }

  private static Class<?> type(String name) {
    Class<?> older = HostClasses.find("javax.enterprise." + name);
    return older != null ? older : HostClasses.find("jakarta.enterprise." + name);
  }

  /** The beans that {@code @Inject} would consider for this type. */
  public Set<?> beansOf(Type type, Annotation... qualifiers) {
    return (Set<?>) methods.call(manager, "getBeans", type, qualifiers);
  }

  /** The beans with this {@code @Named}. */
  public Set<?> beansNamed(String name) {
    return (Set<?>) methods.call(manager, "getBeans", name);
  }

  /** The managed beans and session beans, each with its class. */
  public Map<Object, Class<?>> classBeans() {
    Class<?> literal = type("inject.Any$Literal");
    Set<?> all =
        literal == null
            ? beansOf(Object.class)
            : beansOf(Object.class, (Annotation) Methods.create(literal));
    Map<Object, Class<?>> classes = new HashMap<>();
    for (Object bean : all) {
      // A producer gives the class that declares it.
      if (!bean.getClass().getSimpleName().contains("Producer")) {
        classes.put(bean, (Class<?>) methods.call(bean, "getBeanClass"));
      }
    }
    return classes;
  }

  /** Its {@code @Named}, or null. */
  public String nameOf(Object bean) {
    return (String) methods.call(bean, "getName");
  }

  /** False for a session bean that has only remote views, which CDI cannot give. */
  public boolean isInjectable(Object bean) {
    return ((Set<?>) methods.call(bean, "getTypes")).size() > 1;
  }

  /** The one that CDI chooses, or null if there is none. */
  public Object resolve(Set<?> beans) {
    try {
      return beans.isEmpty() ? null : methods.call(manager, "resolve", beans);
    } catch (RuntimeException ambiguous) {
      Object[] classes =
          beans.stream()
              .map(bean -> ((Class<?>) methods.call(bean, "getBeanClass")).getName())
              .sorted()
              .toArray();
      throw new Misuse("several beans fit. Name the class of one: %s.", Arrays.toString(classes));
    }
  }

  /** What {@code @Inject} would give. */
  public Object reference(Object bean, Class<?> type) {
    return methods.call(
        manager,
        "getReference",
        bean,
        type,
        methods.call(manager, "createCreationalContext", bean));
  }

  /** Gives a thread that serves no request a request scope, until the result is closed. */
  public AutoCloseable openRequestScope() {
    if (requestController == null) {
      return () -> {};
    }
    Object controller = reference(requestController, controllerType);
    boolean isOurs = (Boolean) methods.call(controller, "activate");
    return isOurs ? () -> methods.call(controller, "deactivate") : () -> {};
  }
}
