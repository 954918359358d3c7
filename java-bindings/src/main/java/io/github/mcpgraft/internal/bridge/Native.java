package io.github.mcpgraft.internal.bridge;

import java.lang.reflect.Field;

/** The native methods. The signature of {@link #cross} is the same in every version. */
final class Native {
  private Native() {}

  /** Returns null if the answer fits in {@code output}, and else a new array that holds it. */
  static native byte[] cross(
      int request, long handle, long number, byte[] input, int length, byte[] output);

  /** Does what {@code setAccessible(true)} would, were the field's module open. */
  static native void open(Field field);
}
