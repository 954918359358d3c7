package io.github.mcpgraft.internal.servlet;

import io.github.mcpgraft.internal.deploy.Deployment;
import io.github.mcpgraft.internal.deploy.Settings;
import io.github.mcpgraft.internal.deploy.SpringHost;
import io.github.mcpgraft.internal.host.endpoint.EndpointClient;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.spec.BeanContainer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.servlet.ServletContext;

/**
 * What the two base classes for a WAR share: the server, its settings and the application's beans.
 */
public final class WebEntry {
  private static final String ROOT = "org.springframework.web.context.WebApplicationContext.ROOT";
  private static final String DISPATCHER =
      "org.springframework.web.servlet.FrameworkServlet.CONTEXT.";

  /** The server. */
  public final Deployment deployment = new Deployment();

  /** Its transport. */
  public final ServletMount mount = new ServletMount();

  private ServletContext context;
  private UnaryOperator<String> initParameters;
  private SpringHost spring;

  /** Starts the server, with the servlet's or filter's own init parameters. */
  public void start(
      ServletContext context,
      Enumeration<String> initNames,
      UnaryOperator<String> initParameters,
      Deployment.Setup setup) {
    this.context = context;
    this.initParameters = initParameters;
    context.setAttribute(AgentFilter.ENTRY_STARTED, true);
    List<String> names = Collections.list(initNames);
    mount.lateStart =
        () ->
            deployment.retryIfEarly(
                () -> {
                  EndpointClient.loadPages(context);
                  start(names, setup);
                });
    start(names, setup);
  }

  private void start(List<String> names, Deployment.Setup setup) {
    findSpring();
    deployment.start(
        spring,
        () -> settings(names),
        () -> mount,
        builder -> setup.configure(builder.webApplication(context)));
  }

  /** The bean of this type. */
  public <T> T bean(Class<T> type) {
    Object bean = search(container -> container.ofType(type));
    if (bean != null && !type.isInstance(bean)) {
      throw new IllegalStateException(
          type.getName()
              + " is an EJB with a business interface. Ask for that, or for bean(\""
              + type.getName()
              + "\").");
    }
    return bean != null ? type.cast(bean) : spring(type.getName()).bean(type);
  }

  /** The bean of this name, JNDI name or class name. */
  public Object bean(String name) {
    Object bean = search(container -> container.named(name));
    Class<?> type = bean == null ? HostClasses.find(name) : null;
    bean = type == null ? bean : search(container -> container.ofType(type));
    return bean != null ? bean : spring(name).bean(name);
  }

  private Object search(Function<BeanContainer, Object> question) {
    return deployment.containers(spring).stream()
        .map(question)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Spring has the best words for a bean that it lacks. */
  private SpringHost spring(String wanted) {
    if (spring == null && !deployment.containers(null).isEmpty()) {
      throw new IllegalStateException(
          "The application has no EJB or CDI bean "
              + wanted
              + ". Try its JNDI name, such as java:app/MODULE/BEAN.");
    } else if (spring == null) {
      throw new IllegalStateException(
          "The application has no Spring context yet. Add ContextLoaderListener, or load the MCP"
              + " servlet after the DispatcherServlet.");
    }
    return spring;
  }

  private void findSpring() {
    List<Object> contexts = new ArrayList<>();
    for (String name : Collections.list(context.getAttributeNames())) {
      Object value = context.getAttribute(name);
      // Spring leaves its exception there if it has failed to start.
      if ((name.equals(ROOT) || name.startsWith(DISPATCHER)) && !(value instanceof Throwable)) {
        contexts.add(value);
      }
    }
    spring = contexts.isEmpty() ? null : new SpringHost(contexts);
  }

  private Settings settings(List<String> initNames) {
    List<String> names = new ArrayList<>(initNames);
    names.addAll(Collections.list(context.getInitParameterNames()));
    names.addAll(System.getProperties().stringPropertyNames());
    if (spring != null) {
      names.addAll(spring.propertyNames());
    }
    return new Settings(names, this::setting);
  }

  /** A system property comes first, so that operators can override what the WAR says. */
  private String setting(String name) {
    String value = System.getProperty(name, initParameters.apply(name));
    value = value == null ? context.getInitParameter(name) : value;
    return value == null && spring != null ? spring.property(name) : value;
  }
}
