package io.github.mcpgraft;

/**
 * Sets up, and clears away, what old code expects around a call: a user, a session, a transaction.
 * Binding, the method and rendering all happen inside it, on one thread. For a method that returns
 * a {@code CompletionStage} it is entered a second time, to render the result.
 *
 * <pre>{@code
 * builder.aroundCall(call -> {
 *   TenantHolder.set(call.context().caller().attribute("tenant"));
 *   try {
 *     call.proceed();
 *   } finally {
 *     TenantHolder.clear();
 *   }
 * });
 * }</pre>
 */
@FunctionalInterface
public interface AroundCall {
  /** Calls {@link Invocation#proceed()} once, or throws to refuse the call. */
  void around(Invocation invocation) throws Throwable;

  /** The call that a hook surrounds. */
  interface Invocation {
    /** The name of the tool, resource or prompt. */
    String name();

    /** Whether it is declared to change nothing. */
    boolean readOnly();

    /** The caller's name. */
    String callerName();

    /** The W3C {@code traceparent} that came with the call, or null. */
    String traceParent();

    /** The caller, headers and the rest. */
    McpContext context();

    /** The container's request or response of this type; null off the request thread. */
    <T> T hostObject(Class<T> type);

    /**
     * Runs the rest. It throws whenever the call fails, declared envelopes and row counts included.
     */
    void proceed() throws Throwable;
  }
}
