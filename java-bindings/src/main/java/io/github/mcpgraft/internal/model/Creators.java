package io.github.mcpgraft.internal.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/** Finds what makes a bean: the mapper's choice, or else a constructor or builder of its class. */
public final class Creators {
  private final TypeModel types;
  private final Bean bean;

  Creators(TypeModel types, Bean bean) {
    this.types = types;
    this.bean = bean;
  }

  /** Calls a constructor or static factory. */
  public static Object create(Executable creator, Object... arguments) {
    return Creator.call(creator, creator.getParameterTypes(), arguments);
  }

  /** The creator that the mapper has chosen, or null. */
  Creator of(Outline outline) {
    return outline.constructor == null ? outline.creator : withDefaults(outline.constructor);
  }

  /** A creator for a class that no mapper can make. Its properties are given their positions. */
  Creator choose() {
    Class<?> type = bean.type;
    boolean inner = type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
    if (inner || type.isEnum() || Reflect.isPlatform(type)) {
      return null;
    }
    Constructor<?> best = null;
    for (Constructor<?> candidate : type.getDeclaredConstructors()) {
      if (candidate.isSynthetic() || Modifier.isAbstract(type.getModifiers())) {
        continue;
      }
      int count = candidate.getParameterCount();
      // One that only a framework may call gives way to whatever takes the values.
      if (count == 0 && (bean.hasSetters || Modifier.isPublic(candidate.getModifiers()))) {
        if (!CreatorDefaults.isKotlin(type)) {
          return Creator.calling(candidate);
        }
      }
      if ((best == null || count > best.getParameterCount()) && names(candidate) != null) {
        best = candidate;
      }
    }
    Creator builder = builder();
    if (builder != null || best == null) {
      return builder;
    }
    List<String> names = names(best);
    for (int i = 0; i < names.size(); i++) {
      Property property = bean.property(names.get(i));
      if (property == null) {
        property = new Property(names.get(i));
        bean.properties.add(property);
      }
      property.position = i;
      property.created = best.getGenericParameterTypes()[i];
      property.annotations.add(best.getParameterAnnotations()[i]);
    }
    return withDefaults(best);
  }

  private Creator withDefaults(Executable executable) {
    return CreatorDefaults.of(executable, bean, types.classFiles);
  }

  /** The name of each parameter, or null if one has none. */
  private List<String> names(Executable creator) {
    List<Object> listed =
        new Annotated().add(creator.getAnnotations()).values("ConstructorProperties.value");
    List<String> names = new ArrayList<>();
    for (int i = 0; i < creator.getParameterCount(); i++) {
      String name =
          new Annotated().add(creator.getParameterAnnotations()[i]).text("ToolParam.name");
      String compiled =
          i < listed.size()
              ? (String) listed.get(i)
              : types.classFiles.parameterName(Collections.singletonList(creator), i);
      if (compiled == null && name == null) {
        return null;
      }
      names.add(compiled != null ? compiled : name);
    }
    return names;
  }

  /** A builder in Lombok's manner, which knows the defaults and the superclasses' fields. */
  private Creator builder() {
    Method start = Reflect.method(bean.type, "builder");
    Method build =
        start == null || start.getDeclaringClass() != bean.type
            ? null
            : Reflect.method(start.getReturnType(), "build");
    if (build == null || !Modifier.isStatic(start.getModifiers())) {
      return null;
    }
    List<BiFunction<Object, Object, Object>> steps = new ArrayList<>();
    for (Property property : bean.properties) {
      Method step = property.source() == null ? null : step(start.getReturnType(), property);
      if (step != null) {
        property.position = steps.size();
        property.created = Reflect.valueType(property.source());
        steps.add((builder, value) -> Reflect.invoke(step, builder, new Object[] {value}));
      }
    }
    return Creator.building(
        () -> Reflect.invoke(start, null), steps, builder -> Reflect.invoke(build, builder));
  }

  private static Method step(Class<?> builder, Property property) {
    String wanted = Names.fold(property.javaName);
    for (Method method : builder.getMethods()) {
      String name = Names.fold(method.getName());
      if ((name.equals(wanted) || name.equals("set" + wanted) || name.equals("with" + wanted))
          && method.getParameterCount() == 1
          && method.getParameterTypes()[0].isAssignableFrom(property.sourceClass())) {
        return Reflect.open(method);
      }
    }
    return null;
  }
}
