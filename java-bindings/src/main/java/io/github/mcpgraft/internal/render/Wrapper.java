package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.TypeModel;

/** A class that a result comes inside of. */
interface Wrapper {
  /** What is inside, or a {@link Page} of it. It throws if the wrapper reports a failure. */
  Object open(Object wrapper);

  /** The declared type of what is inside; null if that is the wrapper itself. */
  JavaType payload(JavaType declared, TypeModel types);
}
