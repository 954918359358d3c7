package io.github.mcpgraft.internal.call;

import java.lang.annotation.Annotation;
import java.util.function.Function;

/** Fills parameters that callers never see, such as the call's context or a servlet request. */
public interface ParameterSource {
  /** How to fill such a parameter, or null if it is not this source's. */
  Function<Call, Object> supplierFor(Class<?> type, Annotation[] annotations);
}
