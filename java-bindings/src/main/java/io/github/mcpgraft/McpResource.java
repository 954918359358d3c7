package io.github.mcpgraft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Offers what a method returns as a resource: a {@code String}, a {@code byte[]}, {@link Content},
 * or anything else as JSON. Null or an empty {@code Optional} means that there is no such resource.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface McpResource {
  /** A URI, or a template such as {@code orders://{orderNo}} whose variables fill parameters. */
  String uri();

  /** The method's name unless set. */
  String name() default "";

  /** A name for people. */
  String title() default "";

  /** What it holds. */
  String description() default "";

  /** Follows from the return type unless set. */
  String mimeType() default "";

  /** Scopes that a caller must hold. */
  String[] scopes() default {};

  /** Whether it may ask the client questions through its {@link McpContext}. */
  boolean asks() default false;
}
