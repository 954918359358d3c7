package io.github.mcpgraft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method a tool. It may stand on the class's method or on an interface's.
 *
 * <pre>
 * &#64;Tool(description = "Finds an order by its number.", readOnly = true)
 * public Order findOrder(String orderNo) {
 *   return orders.find(orderNo);
 * }
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Tool {
  /** The tool's name; the method's if empty. */
  String name() default "";

  /** A name for people. */
  String title() default "";

  /** Tells the model what the tool does and when to use it. */
  String description() default "";

  /** The tool changes nothing. */
  boolean readOnly() default false;

  /** The tool changes something, so only callers who may write can call it. */
  boolean writes() default false;

  /** The tool writes what is hard to undo, so the user confirms each call. */
  boolean destructive() default false;

  /** A second call with the same arguments changes nothing more. */
  boolean idempotent() default false;

  /** The result is also sent as structured content, under an output schema. */
  boolean structured() default false;

  /** The scopes that a caller must hold. */
  String[] scopes() default {};

  /** How many calls may run at once; the server's limit if 0. */
  int maxConcurrent() default 0;

  /** The host's authority that the caller's user must hold. */
  String authority() default "";

  /** The tool may ask the client questions through its {@link McpContext}. */
  boolean asks() default false;

  /** The tool runs as a task for clients that support tasks. */
  boolean task() default false;
}
