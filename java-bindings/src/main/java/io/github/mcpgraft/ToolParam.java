package io.github.mcpgraft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes a parameter, or a property of a bean that callers fill. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.FIELD})
public @interface ToolParam {
  /** The name that callers use; the Java name if empty. */
  String name() default "";

  /** Tells the model what to send. */
  String description() default "";

  /** Whether it must be given. A default, {@code Optional} or {@code @Nullable} overrides this. */
  boolean required() default true;

  /** The value when none is given, written as a caller would write it. */
  String defaultValue() default "";

  /** A sample value for the schema. */
  String example() default "";
}
