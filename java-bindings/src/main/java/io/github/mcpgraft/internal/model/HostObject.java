package io.github.mcpgraft.internal.model;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The methods of a host's object, as its real class and its interfaces declare them. */
public final class HostObject {
  private final TypeModel types;
  private final Object target;
  private final Class<?> realClass;
  private final List<Class<?>> owners = new ArrayList<>();
  private final Map<String, List<Method>> declared = new TreeMap<>();

  /** Reads an object, which may be a proxy. */
  public HostObject(TypeModel types, Object target) {
    this(types, target, Proxies.realClass(target));
  }

  /** Reads a class that has no object, so that its methods can be described but not called. */
  public static HostObject ofClass(TypeModel types, Class<?> type) {
    return new HostObject(types, null, type);
  }

  private HostObject(TypeModel types, Object target, Class<?> realClass) {
    this.types = types;
    this.target = target;
    this.realClass = realClass;
    if (target != null
        && (Proxy.isProxyClass(target.getClass())
            || ContainerProxies.hasOnlyInterfaces(target.getClass()))) {
      owners.addAll(Proxies.interfaces(target.getClass()));
    }
    // The class behind a Spring Data repository does not implement the repository's interface.
    if (realClass != null && (owners.isEmpty() || owners.get(0).isAssignableFrom(realClass))) {
      owners.add(0, realClass);
    }
    if (owners.isEmpty()) {
      owners.addAll(Arrays.asList(target.getClass().getInterfaces()));
    }
    types.libraries.addOwn(type());
    List<Class<?>> seen = new ArrayList<>();
    for (Class<?> owner : owners) {
      for (Class<?> supertype : Reflect.supertypes(owner)) {
        if (!seen.contains(supertype)) {
          seen.add(supertype);
          addMethods(supertype);
        }
      }
    }
  }

  private void addMethods(Class<?> type) {
    for (Method method : type.getDeclaredMethods()) {
      if (!method.isSynthetic()) {
        declared.putIfAbsent(method.getName(), new ArrayList<>(2));
        declared.get(method.getName()).add(method);
      }
    }
  }

  /** The real class, or the interface where there is none. */
  public Class<?> type() {
    return owners.isEmpty() ? target.getClass() : owners.get(0);
  }

  /** Whether it reaches the database with no service in between. */
  public boolean isRepository() {
    return Annotated.ofClass(type()).has("Repository", "Mapper", "RepositoryDefinition")
        || Reflect.is(type(), "org.springframework.data.repository.Repository")
        || (Proxy.isProxyClass(target.getClass())
            && Proxy.getInvocationHandler(target).getClass().getName().endsWith("MapperProxy"));
  }

  /** The names of the public methods. */
  public Collection<String> publicNames() {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, List<Method>> entry : declared.entrySet()) {
      if (Modifier.isPublic(entry.getValue().get(0).getModifiers())) {
        names.add(entry.getKey());
      }
    }
    return names;
  }

  /** The methods that carry an annotation on any of their declarations, in order of name. */
  public List<HostMethod> annotated(Class<? extends Annotation> annotation) {
    List<HostMethod> found = new ArrayList<>();
    for (Map.Entry<String, List<Method>> entry : declared.entrySet()) {
      boolean any = false;
      for (Method method : entry.getValue()) {
        any |= method.isAnnotationPresent(annotation);
      }
      if (any) {
        for (HostMethod overload : overloads(entry.getKey())) {
          if (overload.annotations().get(annotation) != null) {
            found.add(overload);
          }
        }
      }
    }
    return found;
  }

  /** The methods of this name, of any visibility, in order of signature. */
  public List<HostMethod> overloads(String name) {
    Map<String, HostMethod> overloads = new TreeMap<>();
    for (Method method : declared.getOrDefault(name, new ArrayList<>())) {
      HostMethod next = new HostMethod(types, target, ownerOf(method), method);
      HostMethod nearer = overloads.putIfAbsent(next.parameterClasses().toString(), next);
      if (nearer != null) {
        nearer.addDeclaration(method);
      } else if (realClass != null && !owners.contains(realClass)) {
        addNameSource(next, method);
      }
    }
    return new ArrayList<>(overloads.values());
  }

  private void addNameSource(HostMethod method, Method declaration) {
    for (Method candidate : realClass.getMethods()) {
      if (candidate.getName().equals(declaration.getName())
          && Arrays.equals(candidate.getParameterTypes(), declaration.getParameterTypes())) {
        method.addNameSource(candidate);
      }
    }
  }

  private Class<?> ownerOf(Method method) {
    for (Class<?> owner : owners) {
      if (method.getDeclaringClass().isAssignableFrom(owner)) {
        return owner;
      }
    }
    throw new IllegalStateException(method + " has no owner");
  }
}
