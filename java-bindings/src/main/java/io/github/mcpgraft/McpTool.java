package io.github.mcpgraft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a class of {@link Tool} methods. It is optional, unless Spring is to find the class. */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface McpTool {
  /** Goes before each tool's name: {@code order} gives {@code order_getOrder}. */
  String prefix() default "";
}
