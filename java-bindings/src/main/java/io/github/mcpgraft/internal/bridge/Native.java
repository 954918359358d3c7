package io.github.mcpgraft.internal.bridge;

/** The one native method. Its signature is the same in every version. */
final class Native {
  private Native() {}

  /** Returns null if the answer fits in {@code output}, and else a new array that holds it. */
  static native byte[] cross(
      int request, long handle, long number, byte[] input, int length, byte[] output);
}
