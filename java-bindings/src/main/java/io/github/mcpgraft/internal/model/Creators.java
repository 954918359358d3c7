package io.github.mcpgraft.internal.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Chooses the constructor or static factory that makes a bean. */
public final class Creators {
  private final TypeModel types;
  private final Bean bean;

  Creators(TypeModel types, Bean bean) {
    this.types = types;
    this.bean = bean;
  }

  /** Calls a constructor or static factory. */
  public static Object create(Executable creator, Object... arguments) {
    try {
      return creator instanceof Method
          ? ((Method) creator).invoke(null, arguments)
          : ((Constructor<?>) creator).newInstance(arguments);
    } catch (ReflectiveOperationException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  private List<Executable> candidates() {
    List<Executable> all = new ArrayList<>();
    if (!Modifier.isAbstract(bean.type.getModifiers())) {
      all.addAll(Arrays.asList(bean.type.getDeclaredConstructors()));
    }
    for (Method method : bean.type.getDeclaredMethods()) {
      if (Modifier.isStatic(method.getModifiers()) && method.getReturnType() == bean.type) {
        all.add(method);
      }
    }
    all.removeIf(Executable::isSynthetic);
    return all;
  }

  private static boolean isDeclared(Executable candidate) {
    return new Annotated().add(candidate.getAnnotations()).has("JsonCreator", "JSONCreator");
  }

  /** What makes a bean from the one value that stands for it, or null. */
  Executable fromValue(Class<?> value) {
    Executable found = null;
    for (Executable candidate : candidates()) {
      Class<?>[] parameters = candidate.getParameterTypes();
      if (parameters.length == 1 && Kind.boxed(parameters[0]) == Kind.boxed(value)) {
        // A factory may check what the constructor takes on trust.
        if (found == null
            || (!isDeclared(found)
                && (isDeclared(candidate) || Modifier.isPublic(candidate.getModifiers())))) {
          found = candidate;
        }
      }
    }
    return found == null ? null : Reflect.open(found);
  }

  /** The creator, whose properties are given their positions; null if there is none. */
  Executable choose(boolean hasSetters) {
    boolean inner =
        bean.type.getEnclosingClass() != null && !Modifier.isStatic(bean.type.getModifiers());
    if (inner || bean.type.isEnum() || Reflect.isPlatform(bean.type)) {
      return null;
    }
    Executable best = null;
    int bestRank = -1;
    for (Executable candidate : candidates()) {
      int count = candidate.getParameterCount();
      int rank = count + 1;
      if (isDeclared(candidate)) {
        rank = Integer.MAX_VALUE;
      } else if (candidate instanceof Method) {
        continue;
      } else if (count == 0) {
        // One that only a framework may call gives way to a constructor that takes the values.
        boolean meantForUse = hasSetters || Modifier.isPublic(candidate.getModifiers());
        rank = meantForUse ? Integer.MAX_VALUE - 1 : 0;
      }
      if (rank > bestRank && propertiesOf(candidate) != null) {
        best = candidate;
        bestRank = rank;
      }
    }
    if (best == null) {
      return null;
    }
    List<Property> taken = propertiesOf(best);
    for (int i = 0; i < taken.size(); i++) {
      Property property = taken.get(i);
      property.position = i;
      property.annotations.add(best.getParameterAnnotations()[i]);
      if (!bean.properties.contains(property)) {
        bean.properties.add(property);
      }
    }
    return Reflect.open(best);
  }

  /** The property of each parameter, or null if one has no name. */
  private List<Property> propertiesOf(Executable creator) {
    List<Object> listed =
        new Annotated().add(creator.getAnnotations()).values("ConstructorProperties.value");
    List<Property> taken = new ArrayList<>();
    for (int i = 0; i < creator.getParameterCount(); i++) {
      String declared =
          JsonRules.declaredName(new Annotated().add(creator.getParameterAnnotations()[i]));
      String compiled =
          i < listed.size()
              ? (String) listed.get(i)
              : types.classFiles.parameterName(Collections.singletonList(creator), i);
      if (declared == null && compiled == null) {
        return null;
      }
      taken.add(match(declared, compiled));
    }
    return taken;
  }

  private Property match(String declared, String compiled) {
    for (Property property : bean.properties) {
      if (property.javaName.equals(compiled)
          || property.javaName.equals(declared)
          || (declared != null && declared.equals(JsonRules.declaredName(property.annotations)))) {
        return property;
      }
    }
    return new Property(compiled != null ? compiled : declared);
  }
}
