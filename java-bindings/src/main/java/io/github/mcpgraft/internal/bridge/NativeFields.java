package io.github.mcpgraft.internal.bridge;

import java.lang.reflect.Field;

/** Opens the JDK's own fields, which from JDK 16 on only JNI may do without a flag. */
public final class NativeFields {
  private NativeFields() {}

  /** Makes a field of {@code Thread} or of its table of thread-locals accessible. */
  public static Field open(Field field) {
    if (!field.getDeclaringClass().getName().startsWith(Thread.class.getName())) {
      throw new IllegalArgumentException(field + " has nothing to do with thread-locals.");
    }
    LibraryLoader.ensureLoaded();
    Native.open(field);
    return field;
  }
}
