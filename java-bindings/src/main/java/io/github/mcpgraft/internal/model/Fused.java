package io.github.mcpgraft.internal.model;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.Supplier;

/**
 * The steps for all properties of a bean as one handle, which the JIT compiles like a method that
 * was written for that class. Making it takes milliseconds, so only a class in much use gets one.
 */
public final class Fused {
  /** How many beans go the plain way first. */
  static final int AFTER = 2000;

  /** The JIT gives up on a much longer method. */
  private static final int MOST_STEPS = 100;

  private final Supplier<List<MethodHandle>> steps;

  /** Threads may race: a count may be lost, or an equal handle made twice. */
  private int uses;

  private MethodHandle whole;

  /** The steps all have one type, and return nothing. */
  public Fused(Supplier<List<MethodHandle>> steps) {
    this.steps = steps;
  }

  /** A handle that runs each step in turn, or null while the plain way is to be taken. */
  public MethodHandle handle() {
    MethodHandle made = whole;
    if (made == null && uses <= AFTER && uses++ >= AFTER) {
      List<MethodHandle> all = steps.get();
      made = all.isEmpty() || all.size() > MOST_STEPS ? null : inTurn(all);
      whole = made;
    }
    return made;
  }

  /** A step that is taken only if a test of its first argument passes. */
  public static MethodHandle when(MethodHandle test, MethodHandle step) {
    MethodHandle nothing =
        MethodHandles.dropArguments(
            MethodHandles.constant(Object.class, null), 0, step.type().parameterList());
    return MethodHandles.guardWithTest(test, step, nothing.asType(step.type()));
  }

  /** A balanced tree, since the JIT inlines only so deep. */
  private static MethodHandle inTurn(List<MethodHandle> steps) {
    int half = steps.size() / 2;
    return half == 0
        ? steps.get(0)
        : MethodHandles.foldArguments(
            inTurn(steps.subList(half, steps.size())), inTurn(steps.subList(0, half)));
  }
}
