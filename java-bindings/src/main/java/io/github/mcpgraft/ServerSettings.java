package io.github.mcpgraft;

import io.github.mcpgraft.internal.invoke.Registration;
import java.time.Duration;

/**
 * The base of the server's builder, whose methods are grouped in one class for each subject.
 *
 * @param <B> the builder
 */
public abstract class ServerSettings<B extends ServerSettings<B>> {
  final Registration registration = new Registration();

  ServerSettings() {}

  @SuppressWarnings("unchecked")
  final B self() {
    return (B) this;
  }

  /** Adds this subject's settings, definitions and problems. An override calls its parent first. */
  void contribute() {}

  /** How long closing waits for running calls; ten seconds unless set. */
  public B shutdownGrace(Duration grace) {
    registration.shutdownGrace = grace;
    return self();
  }

  /** Adds a hook around every call. The first one added is outermost. */
  public B aroundCall(AroundCall hook) {
    registration.hooks.add(hook);
    return self();
  }
}
