package io.github.mcpgraft.internal.model;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds a class's fields and accessors, by property. What the platform's classes declare is never
 * one.
 */
final class BeanScanner {
  private static final Comparator<Method> BY_NAME =
      new Comparator<Method>() {
        @Override
        public int compare(Method a, Method b) {
          return a.getName().compareTo(b.getName());
        }
      };

  private final TypeModel types;
  private final Bean bean;
  private final List<Class<?>> sources = new ArrayList<>();
  private final List<Class<?>> mixIns = new ArrayList<>();
  private final Map<String, Property> properties = new LinkedHashMap<>();

  BeanScanner(TypeModel types, Class<?> type) {
    this.types = types;
    bean = new Bean(type);
    boolean proxy = Proxy.isProxyClass(type);
    for (Class<?> root : proxy ? Proxies.interfaces(type) : Collections.<Class<?>>singleton(type)) {
      for (Class<?> supertype : Reflect.supertypes(root)) {
        for (HostMapper mapper : types.mappers.withMixIns()) {
          Class<?> mixIn = mapper.mixIn(supertype);
          if (mixIn != null) {
            mixIns.addAll(Reflect.supertypes(mixIn));
          }
        }
        if (!Reflect.isPlatform(supertype)) {
          sources.add(supertype);
        }
      }
    }
  }

  Bean scan() {
    for (int i = sources.size() - 1; i >= 0; i--) {
      addFields(sources.get(i));
    }
    for (Class<?> source : sources) {
      bean.annotations.add(source.getDeclaredAnnotations());
      Method[] methods = source.getDeclaredMethods();
      Arrays.sort(methods, BY_NAME);
      for (Method method : methods) {
        if (!method.isSynthetic() && !Modifier.isStatic(method.getModifiers())) {
          addMethod(method);
        }
      }
    }
    for (Class<?> mixIn : mixIns) {
      addMixIn(mixIn);
    }
    for (Property property : properties.values()) {
      findBacking(property);
    }
    bean.properties.addAll(properties.values());

    return bean;
  }

  private void addFields(Class<?> source) {
    for (Field field : source.getDeclaredFields()) {
      if (!field.isSynthetic() && !Modifier.isStatic(field.getModifiers())) {
        properties.putIfAbsent(field.getName(), new Property(field.getName()));
        Property property = properties.get(field.getName());
        property.field = field;
        property.annotations.add(field.getAnnotations());
      }
    }
  }

  private void addMethod(Method method) {
    boolean isPublic = Modifier.isPublic(method.getModifiers());
    Property property = propertyOf(method, isPublic);
    if (property == null) {
      return;
    }
    property.annotations.add(method.getAnnotations());
    // Only in a record does a method that is named like a field make that a property.
    boolean fluent =
        method.getName().equals(property.javaName) && !method.getName().startsWith("is");
    if (!isPublic || (fluent && !Reflect.is(bean.type, "java.lang.Record"))) {
      return;
    }
    if (method.getParameterCount() == 0) {
      bean.hasGetters = true;
      property.getter = property.getter == null ? method : property.getter;
    } else if (property.setter == null || isBetterSetter(method, property)) {
      bean.hasSetters = true;
      property.setter = method;
    }
  }

  private static boolean isBetterSetter(Method method, Property property) {
    Class<?> held = property.source() == null ? null : property.sourceClass();
    return method.getParameterTypes()[0] == held && property.setter.getParameterTypes()[0] != held;
  }

  /** The property that a method reads or writes, or null. */
  private Property propertyOf(Method method, boolean create) {
    String name = method.getName();
    int count = method.getParameterCount();
    Class<?> returned = Kind.boxed(method.getReturnType());
    boolean reads = count == 0 && returned != void.class;
    Property fluent = properties.get(name);
    if (reads && fluent != null && fluent.field != null && !name.startsWith("is")) {

      return fluent.field.getType() == method.getReturnType() ? fluent : null;
    }
    int prefix = 0;
    if ((reads && name.startsWith("get")) || (count == 1 && name.startsWith("set"))) {
      prefix = 3;
    } else if (reads && name.startsWith("is") && (returned == Boolean.class || fluent != null)) {
      prefix = 2;
    } else {
      return null;
    }
    return name.length() == prefix ? null : named(name.substring(prefix), prefix, create);
  }

  private Property named(String suffix, int prefix, boolean create) {
    int capitals = 0;
    while (capitals < suffix.length() && Character.isUpperCase(suffix.charAt(capitals))) {
      capitals++;
    }
    String name = Names.fold(suffix.substring(0, capitals)) + suffix.substring(capitals);
    Property found = properties.get(name);
    if (found != null) {
      return found;
    }
    for (Property property : properties.values()) {
      // Lombok gives the field "isActive" the accessors isActive and setActive.
      if (property.javaName.equalsIgnoreCase(suffix) || property.javaName.equals("is" + suffix)) {
        return property;
      }
    }
    // "issue" and "settle" are not accessors.
    if (!create || (prefix > 0 && capitals == 0)) {
      return null;
    }
    properties.put(name, new Property(name));
    return properties.get(name);
  }

  private void addMixIn(Class<?> mixIn) {
    bean.annotations.add(mixIn.getDeclaredAnnotations());
    for (Field field : mixIn.getDeclaredFields()) {
      if (properties.containsKey(field.getName())) {
        properties.get(field.getName()).annotations.add(field.getAnnotations());
      }
    }
    for (Method method : mixIn.getDeclaredMethods()) {
      Property property = propertyOf(method, false);
      if (property != null) {
        property.annotations.add(method.getAnnotations());
      }
    }
  }

  private void findBacking(Property property) {
    if (property.field != null) {
      property.backing.add(property.field);
      return;
    }
    if (property.getter == null || bean.type.isEnum()) {
      return;
    }
    Set<String> read = types.classFiles.fieldsRead(bean.type, property.getter);
    for (String name : read) {
      Property holder = properties.get(name);
      if (holder == null || holder.field == null) {
        continue;
      }
      property.backing.add(holder.field);
      if (read.size() == 1
          && holder.getter == null
          && !Modifier.isPublic(holder.field.getModifiers())
          && holder.field.getType() == property.sourceClass()) {
        // The field may merely have another name, as mPassword has, so its annotations count.
        property.annotations.add(holder.annotations.toArray());
        property.ofRenamedField.add(holder.annotations.toArray());
      }
    }
  }
}
