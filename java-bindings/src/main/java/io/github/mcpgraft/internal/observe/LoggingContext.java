package io.github.mcpgraft.internal.observe;

import io.github.mcpgraft.AroundCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Optional;

/** Puts the call's names and W3C trace context in the host's MDC, and restores what was there. */
public final class LoggingContext implements AroundCall {
  private final MethodHandle get;
  private final MethodHandle put;
  private final MethodHandle remove;

  private LoggingContext(Class<?> mdc, Class<?> value) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    get =
        lookup
            .unreflect(mdc.getMethod("get", String.class))
            .asType(MethodType.methodType(Object.class, String.class));
    put =
        lookup
            .unreflect(mdc.getMethod("put", String.class, value))
            .asType(MethodType.methodType(void.class, String.class, Object.class));
    remove = lookup.unreflect(mdc.getMethod("remove", String.class));
  }

  /**
   * The hook for SLF4J's MDC, or else log4j 1.2's; none if the host has neither in working order.
   */
  public static Optional<AroundCall> ofHost() {
    Optional<AroundCall> slf4j = find("org.slf4j.MDC", String.class);
    return slf4j.isPresent() ? slf4j : find("org.apache.log4j.MDC", Object.class);
  }

  private static Optional<AroundCall> find(String className, Class<?> value) {
    try {
      LoggingContext context = new LoggingContext(Class.forName(className), value);
      // SLF4J with no binding takes values and forgets them.
      context.swap("mcpTool", "probe");
      return context.swap("mcpTool", null) == null ? Optional.empty() : Optional.of(context);
    } catch (Throwable absent) {
      return Optional.empty();
    }
  }

  @Override
  public void around(Invocation invocation) throws Throwable {
    Object tool = swap("mcpTool", invocation.name());
    Object caller = swap("mcpCaller", invocation.callerName());
    try {
      String parent = invocation.traceParent();
      if (parent == null) {
        invocation.proceed();
      } else {
        traced(invocation, parent.split("-"));
      }
    } finally {
      swap("mcpCaller", caller);
      swap("mcpTool", tool);
    }
  }

  private void traced(Invocation invocation, String[] parent) throws Throwable {
    Object trace = swap("traceId", parent[1]);
    Object span = swap("spanId", parent[2]);
    try {
      invocation.proceed();
    } finally {
      swap("spanId", span);
      swap("traceId", trace);
    }
  }

  private Object swap(String key, Object value) throws Throwable {
    Object old = (Object) get.invokeExact(key);
    if (value == null) {
      remove.invokeExact(key);
    } else {
      put.invokeExact(key, value);
    }
    return old;
  }
}
