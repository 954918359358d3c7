package io.github.mcpgraft.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Import;

/**
 * Serves MCP at {@code /mcp} in a Spring Boot application. Tools come from {@code @McpTool} beans
 * and {@link McpConfigurer} beans, and settings from those and the {@code mcp.*} properties. A bean
 * that is a {@code ServerTransport} is used in place of the mount.
 *
 * <p>If MCP cannot start, one error is logged and it answers 503, unless {@code mcp.fail-fast} is
 * true. {@code mcp.enabled=false} turns it off.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Import(McpRegistrar.class)
public @interface EnableMcp {}
