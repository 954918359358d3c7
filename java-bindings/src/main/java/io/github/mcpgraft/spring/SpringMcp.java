package io.github.mcpgraft.spring;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.internal.deploy.Deployment;
import io.github.mcpgraft.internal.deploy.Settings;
import io.github.mcpgraft.internal.deploy.SpringHost;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;

/**
 * The bean that runs the server of {@link EnableMcp}. It starts the server once all beans exist,
 * and drains it before the web server or any bean stops.
 */
public final class SpringMcp
    implements ApplicationContextAware,
        SmartInitializingSingleton,
        ApplicationListener<ContextClosedEvent>,
        DisposableBean {
  private final Deployment deployment;
  private ApplicationContext context;

  SpringMcp(Deployment deployment) {
    this.deployment = deployment;
  }

  /** The server, for its catalogue and controls; empty if it is off, has failed or has closed. */
  public Optional<McpServer> server() {
    return deployment.server();
  }

  @Override
  public void setApplicationContext(ApplicationContext context) {
    this.context = context;
  }

  @Override
  public void afterSingletonsInstantiated() {
    SpringHost host = new SpringHost(Collections.singletonList(context));
    deployment.start(
        host,
        () -> new Settings(host.propertyNames(), host::property),
        this::transport,
        builder -> {
          List<McpConfigurer> configurers =
              new ArrayList<>(context.getBeansOfType(McpConfigurer.class).values());
          AnnotationAwareOrderComparator.sort(configurers);
          for (McpConfigurer configurer : configurers) {
            configurer.configure(builder);
          }
        });
  }

  private ServerTransport transport() {
    if (context.getBeanNamesForType(ServerTransport.class).length > 0) {
      deployment.unmount();
      return context.getBean(ServerTransport.class);
    }
    if (!context.containsBean(McpRegistrar.FILTER)) {
      throw new IllegalStateException(
          "This is not a servlet application, so @EnableMcp needs a transport as a bean, such as"
              + " new HttpServerTransport(8090).");
    }
    return (ServerTransport) context.getBean(McpRegistrar.FILTER, Supplier.class).get();
  }

  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    // The events of child contexts arrive here too.
    if (event.getApplicationContext() == context) {
      deployment.close();
    }
  }

  /** Closes the server where the context failed to start, and so sends no event. */
  @Override
  public void destroy() {
    deployment.close();
  }
}
