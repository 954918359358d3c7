package io.github.mcpgraft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Offers a method as a prompt, whose arguments are its parameters. It returns a {@code String},
 * {@link Content} or {@link PromptMessage}, or a list of either of the last two.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface McpPrompt {
  /** The method's name unless set. */
  String name() default "";

  /** A name for people. */
  String title() default "";

  /** What it is for. */
  String description() default "";

  /** Scopes that a caller must hold. */
  String[] scopes() default {};

  /** Whether it may ask the client questions through its {@link McpContext}. */
  boolean asks() default false;
}
