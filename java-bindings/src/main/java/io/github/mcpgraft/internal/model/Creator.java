package io.github.mcpgraft.internal.model;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Makes an object from values by position: through a constructor, a factory or a builder. */
public final class Creator {
  /** How many values it takes. */
  public final int arity;

  private final IntPredicate defaulted;
  private final BiFunction<Object[], boolean[], Object> maker;

  /** The maker gets the values, and which of them were given. */
  public Creator(int arity, IntPredicate defaulted, BiFunction<Object[], boolean[], Object> maker) {
    this.arity = arity;
    this.defaulted = defaulted;
    this.maker = maker;
  }

  /** One that takes nothing. */
  public static Creator blank(Supplier<Object> supplier) {
    return new Creator(0, position -> false, (values, given) -> supplier.get());
  }

  /** A constructor or static factory. */
  public static Creator calling(Executable executable) {
    Class<?>[] types = executable.getParameterTypes();
    if (types.length == 0) {
      return blank(Accessor.creating(executable)::create);
    }
    Reflect.open(executable);
    return new Creator(
        types.length, position -> false, (values, given) -> call(executable, types, values));
  }

  /** A builder. Each step takes the builder and a value, and gives the builder to go on with. */
  public static Creator building(
      Supplier<Object> start,
      List<BiFunction<Object, Object, Object>> steps,
      UnaryOperator<Object> build) {
    return new Creator(
        steps.size(),
        position -> true,
        (values, given) -> {
          Object builder = start.get();
          for (int i = 0; i < values.length; i++) {
            Object next = given[i] ? steps.get(i).apply(builder, values[i]) : null;
            builder = next == null ? builder : next;
          }
          return build.apply(builder);
        });
  }

  /** Calls it. A primitive with no value starts as a field would. */
  static Object call(Executable executable, Class<?>[] types, Object[] arguments) {
    for (int i = 0; i < types.length; i++) {
      if (arguments[i] == null && types[i].isPrimitive()) {
        arguments[i] = Array.get(Array.newInstance(types[i], 1), 0);
      }
    }
    try {
      return executable instanceof Method
          ? ((Method) executable).invoke(null, arguments)
          : ((Constructor<?>) executable).newInstance(arguments);
    } catch (ReflectiveOperationException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** Whether the class has a value of its own for a position that is not given. */
  public boolean hasDefault(int position) {
    return defaulted.test(position);
  }

  /** A new object. Where {@code given} is false, the value is null and any default holds. */
  public Object make(Object[] values, boolean[] given) {
    return maker.apply(values, given);
  }
}
