package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.util.function.Function;

/** Reads the mix-ins of a host's Jackson mapper, which hide fields just as annotations do. */
public final class MixIns {
  private MixIns() {}

  /** Finds a class's mix-in among {@code earlier} ones, and failing that in the mapper. */
  public static Function<Class<?>, Class<?>> of(Object mapper, Function<Class<?>, Class<?>> earlier)
      throws ReflectiveOperationException {
    Method configuration = configurationGetter(mapper.getClass());
    Method find = configuration.getReturnType().getMethod("findMixInClassFor", Class.class);
    return type -> {
      Class<?> found = earlier.apply(type);
      return found != null
          ? found
          : (Class<?>) Reflect.invoke(find, Reflect.invoke(configuration, mapper), type);
    };
  }

  private static Method configurationGetter(Class<?> mapper) throws NoSuchMethodException {
    try {
      return mapper.getMethod("getSerializationConfig");
    } catch (NoSuchMethodException jackson3) {
      return mapper.getMethod("serializationConfig");
    }
  }
}
