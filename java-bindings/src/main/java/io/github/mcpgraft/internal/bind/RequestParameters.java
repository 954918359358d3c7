package io.github.mcpgraft.internal.bind;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The HTTP parameters that a controller should find on its request. They are attached to the call
 * when its arguments are bound, which is after the around-call hooks have been entered.
 */
public final class RequestParameters {
  /** The value of each parameter. */
  public final Map<String, String> values = new LinkedHashMap<>();
}
