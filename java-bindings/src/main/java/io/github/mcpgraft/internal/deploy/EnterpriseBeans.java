package io.github.mcpgraft.internal.deploy;

import io.github.mcpgraft.internal.model.Cdi;
import io.github.mcpgraft.internal.model.ContainerProxies;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Jndi;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.BeanContainer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A Java EE application's EJBs and CDI beans, by class, by name or by JNDI name. */
public final class EnterpriseBeans implements BeanContainer {
  private static final String[] SERVERS_OWN = {
    "com.sun.",
    "fish.payara.",
    "io.smallrye.",
    "org.eclipse.",
    "org.glassfish.",
    "org.hibernate.",
    "org.jberet.",
    "org.jboss.",
    "org.wildfly."
  };

  /** Null in an application that has switched CDI off. */
  private final Cdi cdi;

  private EnterpriseBeans(Cdi cdi) {
    this.cdi = cdi;
  }

  /** Those of the current thread's application; null outside a Java EE server. */
  public static EnterpriseBeans find() {
    Cdi cdi = Cdi.find();
    boolean isManaged =
        cdi != null || (HostClasses.hasEjb() && Jndi.find("java:app/AppName") != null);
    return isManaged ? new EnterpriseBeans(cdi) : null;
  }

  @Override
  public Object named(String name) {
    if (name.matches("(java|ejb):.*|.*/.*")) {
      return Jndi.get(name);
    }
    Object bean = cdi == null ? null : cdi.resolve(cdi.beansNamed(name));
    return bean == null ? null : cdi.reference(bean, Object.class);
  }

  @Override
  public Object ofType(Class<?> type) {
    Object injected = cdi == null ? null : cdi.resolve(cdi.beansOf(type));
    if (injected != null) {
      return cdi.reference(injected, type);
    }
    // The class of an EJB is not among its types, and a bean with a qualifier is not the default.
    for (Map.Entry<Object, Class<?>> bean : injectable().entrySet()) {
      if (bean.getValue() == type) {
        return cdi.reference(bean.getKey(), Object.class);
      }
    }
    return ContainerProxies.isSessionBean(type)
        ? Jndi.find("java:module/" + type.getSimpleName())
        : null;
  }

  @Override
  public Map<String, Class<?>> types() {
    Map<String, Class<?>> types = new HashMap<>();
    injectable()
        .forEach(
            (bean, type) -> types.put(Objects.toString(cdi.nameOf(bean), type.getName()), type));
    return types;
  }

  private Map<Object, Class<?>> injectable() {
    if (cdi == null) {
      return Collections.emptyMap();
    }
    Map<Object, Class<?>> beans = cdi.classBeans();
    beans
        .entrySet()
        .removeIf(
            bean ->
                bean.getValue() == null
                    || Reflect.isPlatform(bean.getValue())
                    || Reflect.startsWithAny(bean.getValue().getName(), SERVERS_OWN)
                    || !cdi.isInjectable(bean.getKey()));
    return beans;
  }

  @Override
  public String property(String name) {
    return null;
  }
}
