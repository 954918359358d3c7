package io.github.mcpgraft;

/** What must be true before a method runs. It is tested inside the around-call hooks. */
@FunctionalInterface
public interface Precondition {
  /** Whether the call may go on. Throw a {@link ToolException} to give a reason of your own. */
  boolean holds(Arguments arguments) throws Exception;

  /** The arguments of the call. */
  interface Arguments {
    /**
     * The value of a parameter or input, or null if it was left out. A parameter that is loaded
     * first is the stored entity, not yet changed.
     */
    <T> T get(String name, Class<T> type);

    /** The caller, headers and the rest. */
    McpContext context();
  }
}
