package io.github.mcpgraft.internal.model;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Sees through proxies, for metadata only: calls always go through the proxy. */
public final class Proxies {
  private static final String[] GENERATED = {
    "$$", "$HibernateProxy", "$ByteBuddy$", ContainerProxies.PAYARA_VIEW
  };
  private static final String[] ADDED_BY_CONTAINERS = {
    "java.io.Serializable",
    "com.sun.ejb.",
    "com.sun.enterprise.",
    "org.jboss.weld.",
    "org.springframework.aop.",
    "org.springframework.core.",
    "org.springframework.transaction.",
    "org.springframework.data.repository.Repository",
    "org.springframework.data.projection."
  };
  private static final int MOST_LAYERS = 8;

  private Proxies() {}

  /** The class that a generated subclass stands for; any other class is itself. */
  public static Class<?> userClass(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    for (String mark : GENERATED) {
      if (parent != null && parent != Object.class && type.getName().contains(mark)) {
        return userClass(parent);
      }
    }
    return type;
  }

  /** The class whose code runs behind an object; null for an interface that has none. */
  public static Class<?> realClass(Object target) {
    Object inner = target;
    for (int layer = 0; inner != null && layer < MOST_LAYERS; layer++) {
      Class<?> managed = ContainerProxies.beanClass(inner);
      if (managed != null || ContainerProxies.hasOnlyInterfaces(inner.getClass())) {
        return managed;
      }
      if (!Proxy.isProxyClass(inner.getClass())) {
        return userClass(inner.getClass());
      }
      if (!Reflect.is(inner.getClass(), "org.springframework.aop.framework.Advised")) {
        inner = delegate(inner);
        continue;
      }
      Object source = Reflect.call(inner, "getTargetSource");
      if (!(Boolean) Reflect.call(source, "isStatic")) {
        // Asking a scoped or lazy source for its target would create one.
        Class<?> type = (Class<?>) Reflect.call(source, "getTargetClass");
        return type == null || type.isInterface() ? null : userClass(type);
      }
      inner = Reflect.call(source, "getTarget");
    }
    return null;
  }

  /** The interfaces of a proxy, without those that a container adds to all of its own. */
  static List<Class<?>> interfaces(Class<?> proxyClass) {
    List<Class<?>> own = new ArrayList<>();
    for (Class<?> type : proxyClass.getInterfaces()) {
      if (!Reflect.startsWithAny(type.getName(), ADDED_BY_CONTAINERS)) {
        own.add(type);
      }
    }
    return own;
  }

  /** The object that a hand-written handler forwards to, if it keeps one in a field. */
  private static Object delegate(Object proxy) {
    Object handler = Proxy.getInvocationHandler(proxy);
    List<Class<?>> interfaces = interfaces(proxy.getClass());
    if (interfaces.isEmpty() || Reflect.isPlatform(handler.getClass())) {
      return null;
    }
    for (Field field : handler.getClass().getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        Object value = Accessor.reading(field).get(handler);
        if (value != proxy && interfaces.get(0).isInstance(value)) {
          return value;
        }
      }
    }
    return null;
  }
}
