package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.call.Call;

/**
 * Leaves a method that must run again later. It is an {@link Error} so that {@code catch
 * (Exception)} lets it pass and transactions roll back.
 */
final class Unwinding extends Error {
  private static final long serialVersionUID = 1L;

  private Unwinding() {
    super("The method unwinds to wait for the client. Let this error pass.", null, false, false);
  }

  static Unwinding begin(Call call) {
    Unwinding unwinding = new Unwinding();
    call.attach(Unwinding.class, unwinding);
    return unwinding;
  }

  static boolean hasBegun(Call call) {
    return call.attached(Unwinding.class) != null;
  }
}
