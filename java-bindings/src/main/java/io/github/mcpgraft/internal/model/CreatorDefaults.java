package io.github.mcpgraft.internal.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Finds the defaults that Kotlin and Lombok keep beside a constructor, for values left out. */
public final class CreatorDefaults {
  private CreatorDefaults() {}

  /** Whether Kotlin compiled a class. */
  public static boolean isKotlin(Class<?> type) {
    return Arrays.stream(type.getAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
  }

  /** Calls a constructor or factory. The bean's properties have their positions in it. */
  static Creator of(Executable executable, Bean bean, ClassFiles classFiles) {
    Creator plain = Creator.calling(executable);
    if (plain.arity == 0) {
      return plain;
    }
    for (Property property : bean.properties) {
      property.demanded =
          property.position >= 0
              && isKotlin(bean.type)
              && classFiles.refusesNull(executable, property.position);
    }
    Constructor<?> masked = maskedTwin(executable);
    return masked != null ? kotlin(masked, plain.arity, classFiles) : lombok(plain, bean);
  }

  /** Kotlin's twin takes the same values, a bit for each that is left out, and a marker. */
  private static Constructor<?> maskedTwin(Executable executable) {
    Class<?>[] own = executable.getParameterTypes();
    for (Constructor<?> twin : executable.getDeclaringClass().getDeclaredConstructors()) {
      Class<?>[] types = twin.getParameterTypes();
      if (executable instanceof Constructor
          && types.length == own.length + (own.length + 31) / Integer.SIZE + 1
          && types[types.length - 1].getSimpleName().equals("DefaultConstructorMarker")
          && Arrays.equals(Arrays.copyOf(types, own.length), own)) {
        return Reflect.open(twin);
      }
    }
    return null;
  }

  private static Creator kotlin(Constructor<?> masked, int arity, ClassFiles classFiles) {
    Class<?>[] types = masked.getParameterTypes();
    // The twin assigns to just those parameters that have a default.
    IntPredicate defaulted = position -> classFiles.assignsParameter(masked, position);
    return new Creator(
        arity,
        defaulted,
        (values, given) -> {
          Object[] arguments = Arrays.copyOf(values, types.length);
          Arrays.fill(arguments, arity, types.length - 1, 0);
          for (int i = 0; i < arity; i++) {
            int mask = arity + i / Integer.SIZE;
            arguments[mask] = (int) arguments[mask] | (given[i] ? 0 : 1 << i % Integer.SIZE);
          }
          return Creator.call(masked, types, arguments);
        });
  }

  /** {@code @Builder.Default} moves a field's initializer into a method of its own. */
  private static Creator lombok(Creator plain, Bean bean) {
    Method[] defaults = new Method[plain.arity];
    for (Method method : bean.type.getDeclaredMethods()) {
      for (Property property : bean.properties) {
        if (property.position >= 0 && method.getName().equals("$default$" + property.javaName)) {
          defaults[property.position] = Reflect.open(method);
        }
      }
    }
    return new Creator(
        plain.arity,
        position -> defaults[position] != null,
        (values, given) -> {
          for (int i = 0; i < values.length; i++) {
            if (!given[i] && defaults[i] != null) {
              values[i] = Reflect.invoke(defaults[i], null);
            }
          }
          return plain.make(values, given);
        });
  }
}
