package io.github.mcpgraft.internal.model;

import java.lang.reflect.Proxy;

/** The references that WildFly, Payara and Weld give for EJBs and CDI beans. */
public final class ContainerProxies {
  private static final String WILDFLY_VIEW = "$$$view";
  private static final String WELD = "$$_Weld";

  /** In the name of Payara's reference to a bean that has no interface. */
  static final String PAYARA_VIEW = "__EJB31_Generated__";

  private ContainerProxies() {}

  /** Whether it is generated, and stands for its interfaces alone as a JDK proxy does. */
  static boolean hasOnlyInterfaces(Class<?> type) {
    return type.getSuperclass() == Object.class
        && (type.getName().contains(WILDFLY_VIEW) || type.getName().contains(WELD));
  }

  /** Whether calls to it pass through an EJB container, which then checks the caller's roles. */
  public static boolean isEjb(Object target) {
    Class<?> bean = beanClass(target);
    return isRemote(target) || (bean != null && isSessionBean(bean));
  }

  /** Whether the class is marked as a session bean. */
  public static boolean isSessionBean(Class<?> type) {
    return hasMark(type, "ejb.Stateless")
        || hasMark(type, "ejb.Stateful")
        || hasMark(type, "ejb.Singleton");
  }

  /** Whether all who call this reference would share what is meant to be one client's state. */
  public static boolean isSharedConversation(Object target) {
    Class<?> bean = beanClass(target);
    boolean isScoped = target.getClass().getName().endsWith("WeldClientProxy");
    return bean != null && hasMark(bean, "ejb.Stateful") && !isScoped;
  }

  private static boolean hasMark(Class<?> type, String name) {
    return HostClasses.marked(type.getAnnotations(), "javax." + name)
        || HostClasses.marked(type.getAnnotations(), "jakarta." + name);
  }

  /** The bean's class; null if this is no such reference, or the class is not known. */
  static Class<?> beanClass(Object target) {
    String name = target.getClass().getName();
    if (name.contains(WILDFLY_VIEW)) {
      Object view = read(target, "invocation$$dispatcher", "componentView");
      return view == null
          ? null
          : (Class<?>) Reflect.call(Reflect.call(view, "getComponent"), "getComponentClass");
    } else if (name.contains(WELD)) {
      Object bean = read(target, "methodHandler", "bean");
      return bean != null && Reflect.is(bean.getClass(), "org.jboss.weld.bean.AbstractClassBean")
          ? (Class<?>) Reflect.call(bean, "getBeanClass")
          : null;
    } else if (name.contains(PAYARA_VIEW)) {
      return target.getClass().getSuperclass();
    } else if (hasHandler(target, "com.sun.ejb.containers.")) {
      return (Class<?>)
          read(Proxy.getInvocationHandler(target), "delegate", "container", "ejbClass");
    }
    return isRemote(target)
        ? onlyImplementation(Proxies.interfaces(target.getClass()).get(0))
        : null;
  }

  private static boolean isRemote(Object target) {
    return hasHandler(target, "org.jboss.ejb.client.");
  }

  /** A remote reference knows its bean only by name. */
  private static Class<?> onlyImplementation(Class<?> view) {
    Cdi cdi = Cdi.find();
    Object[] found =
        cdi == null
            ? new Object[0]
            : cdi.classBeans().values().stream()
                .filter(type -> view.isAssignableFrom(type) && isSessionBean(type))
                .toArray();
    return found.length == 1 ? (Class<?>) found[0] : null;
  }

  private static boolean hasHandler(Object target, String inPackage) {
    return Proxy.isProxyClass(target.getClass())
        && Proxy.getInvocationHandler(target).getClass().getName().startsWith(inPackage);
  }

  private static Object read(Object start, String... fields) {
    Object value = start;
    for (String field : fields) {
      value = value == null ? null : Methods.read(value, field);
    }
    return value;
  }

  /** Whether it is a reference to a CDI bean. */
  public static boolean isCdi(Object target) {
    return target.getClass().getName().contains(WELD);
  }
}
