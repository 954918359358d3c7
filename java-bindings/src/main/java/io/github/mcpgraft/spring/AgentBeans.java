package io.github.mcpgraft.spring;

import io.github.mcpgraft.internal.Log;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** The agent's entry into Boot: what {@link EnableMcp} and {@code mcp.tool-file} would do. */
final class AgentBeans {
  AgentBeans(ConfigurableApplicationContext context, Path toolFile) {
    Map<String, Object> property = Collections.singletonMap("mcp.tool-file", toolFile.toString());
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("mcp-graft-agent", property));
    // After the application's own definitions, so that an entry class wins and gets the file.
    context.addBeanFactoryPostProcessor(
        beans -> {
          try {
            new McpRegistrar().registerBeanDefinitions(null, (BeanDefinitionRegistry) beans);
          } catch (RuntimeException | LinkageError failure) {
            Log.MAIN.error("MCP could not be added. The application goes on.", failure);
          }
        });
  }
}
