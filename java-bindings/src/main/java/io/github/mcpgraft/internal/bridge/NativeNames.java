package io.github.mcpgraft.internal.bridge;

import java.nio.charset.StandardCharsets;

/** The engine's rule for names, so that results and audit records hide the same things. */
public final class NativeNames {
  private NativeNames() {}

  /** Whether a property or map key of this name holds a secret. */
  public static boolean isSecret(String name) {
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    return Channel.ask(Request.IS_SECRET, 0, 0, bytes).number() != 0;
  }
}
