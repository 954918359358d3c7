package io.github.mcpgraft;

import java.util.Collection;
import java.util.Map;

/** Suggests values for an argument of a prompt, or a variable of a resource template. */
@FunctionalInterface
public interface Completer {
  /**
   * The suggestions, best first. The client sees the first hundred.
   *
   * @param typed what the user has typed so far
   * @param filled the other arguments that they have given
   */
  Collection<String> complete(String typed, Map<String, Object> filled, McpContext context)
      throws Exception;
}
