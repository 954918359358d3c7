package io.github.mcpgraft.hosts;

import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.method.configuration.EnableGlobalMethodSecurity;

/** Switches on {@code @PreAuthorize}, and not {@code @Secured}. */
@Configuration
@EnableGlobalMethodSecurity(prePostEnabled = true)
class MethodSecurity {}
