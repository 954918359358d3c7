package io.github.mcpgraft.spring;

import io.github.mcpgraft.internal.deploy.Deployment;
import io.github.mcpgraft.internal.model.HostClasses;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Defines the beans of {@link EnableMcp}. The mount is two filters, of which one answers: the first
 * of all, or the last if the application's login is used. With a second servlet, Spring Security
 * would refuse the application's own {@code requestMatchers}.
 */
final class McpRegistrar implements ImportBeanDefinitionRegistrar {
  static final String FILTER = "mcpFilter";
  private static final String DEPLOYMENT = "mcpDeployment";

  @Override
  public void registerBeanDefinitions(AnnotationMetadata entry, BeanDefinitionRegistry registry) {
    if (registry.containsBeanDefinition(DEPLOYMENT)) {
      return;
    }
    RuntimeBeanReference deployment = new RuntimeBeanReference(DEPLOYMENT);
    define(registry, DEPLOYMENT, Deployment.class);
    define(registry, "springMcp", SpringMcp.class, deployment);
    String servletPackage = HostClasses.springServletPackage();
    if (servletPackage != null) {
      Class<?> filter = HostClasses.servletTwin(servletPackage, "SpringFilter");
      define(registry, FILTER, filter, deployment);
      define(registry, "mcpFilterBehindLogin", filter, new RuntimeBeanReference(FILTER));
    }
  }

  private static void define(
      BeanDefinitionRegistry registry, String name, Class<?> type, Object... arguments) {
    RootBeanDefinition definition = new RootBeanDefinition(type);
    for (int i = 0; i < arguments.length; i++) {
      definition.getConstructorArgumentValues().addIndexedArgumentValue(i, arguments[i]);
    }
    // Said outright, so that spring.main.lazy-initialization leaves it alone.
    definition.setLazyInit(false);
    registry.registerBeanDefinition(name, definition);
  }
}
