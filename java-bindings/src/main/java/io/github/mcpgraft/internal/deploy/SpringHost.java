package io.github.mcpgraft.internal.deploy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.host.JpaSessionHook;
import io.github.mcpgraft.internal.mapper.Mappers;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.BeanContainer;
import io.github.mcpgraft.micrometer.McpMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;

/** What a server takes from an application's Spring contexts, of any version from 4.1. */
public final class SpringHost implements BeanContainer {

  private static final String ADAPTER =
      "org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter";
  private static final String[] MAPPERS = {
    "com.fasterxml.jackson.databind.ObjectMapper", "tools.jackson.databind.ObjectMapper"
  };

  /** Parents ahead of their children. */
  private final Set<ApplicationContext> contexts = new LinkedHashSet<>();

  /** Reads these contexts and their parents. */
  public SpringHost(List<?> contexts) {
    contexts.forEach(context -> add((ApplicationContext) context));
  }

  private void add(ApplicationContext context) {
    if (context != null) {
      add(context.getParent());
      contexts.add(context);
    }
  }

  /** The bean of this type, from the first context that has one. */
  public <T> T bean(Class<T> type) {
    for (ApplicationContext context : contexts) {
      if (context.getBeanNamesForType(type).length > 0) {
        return context.getBean(type);
      }
    }
    throw new NoSuchBeanDefinitionException(
        type,
        "If it is behind a JDK proxy, ask for its interface. If it is in a DispatcherServlet's"
            + " context, load the MCP servlet after that one.");
  }

  /** The bean of this name, from the first context that has one. */
  public Object bean(String name) {
    for (ApplicationContext context : contexts) {
      if (context.containsBean(name)) {
        return context.getBean(name);
      }
    }
    throw new NoSuchBeanDefinitionException(name);
  }

  @Override
  public Object named(String name) {
    return contexts.stream().anyMatch(context -> context.containsBean(name)) ? bean(name) : null;
  }

  @Override
  public Object ofType(Class<?> type) {
    try {
      return bean(type);
    } catch (NoUniqueBeanDefinitionException several) {
      throw new Misuse("name one bean. " + several.getMessage());
    } catch (NoSuchBeanDefinitionException none) {
      return null;
    }
  }

  @Override
  public Map<String, Class<?>> types() {
    Map<String, Class<?>> types = new HashMap<>();
    for (ApplicationContext context : contexts) {
      for (String name : context.getBeanNamesForType(Object.class, false, false)) {
        types.computeIfAbsent(name, context::getType);
      }
    }
    return types;
  }

  /** The names of the properties that can be listed. */
  public List<String> propertyNames() {
    List<String> names = new ArrayList<>();
    for (ApplicationContext context : contexts) {
      for (PropertySource<?> source :
          ((ConfigurableEnvironment) context.getEnvironment()).getPropertySources()) {
        if (source instanceof EnumerablePropertySource) {
          names.addAll(Arrays.asList(((EnumerablePropertySource<?>) source).getPropertyNames()));
        }
      }
    }
    return names;
  }

  /** A property with its placeholders resolved, or null. */
  @Override
  public String property(String name) {
    String value = null;
    for (ApplicationContext context : contexts) {
      value = context.getEnvironment().getProperty(name, value);
    }
    return value;
  }

  /** Adds the tool beans, and whatever makes tools behave as the application's own pages do. */
  void configure(McpServer.Builder builder) {
    for (ApplicationContext context : contexts) {
      builder.webApplication(context);
      for (String name : context.getBeanNamesForAnnotation(McpTool.class)) {
        // A scoped bean is listed twice: as its proxy, and as the target behind that.
        if (!name.startsWith("scopedTarget.")) {
          builder.tools(context.getBean(name));
        }
      }
    }
    for (String mapper : MAPPERS) {
      beansOf(mapper).forEach(builder::mixInsFrom);
    }
    chooseMapper(builder);
    chooseValidator(builder);
    for (Object interceptor :
        beansOf("org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor")) {
      builder.aroundCall(JpaSessionHook.of(field(interceptor, "entityManagerFactory")));
    }
    if (HostClasses.springServletPackage() != null) {
      WebGuards guards = new WebGuards(this);
      guards.nameInterceptors();
      guards.closeResolvedTypes(builder);
    }
  }

  /** Reports to the application's Micrometer registry, if it has one, until the result is run. */
  Runnable publishMetrics(McpServer server) {
    if (beansOf("io.micrometer.core.instrument.MeterRegistry").isEmpty()) {
      return () -> {};
    }
    McpMetrics metrics = new McpMetrics(server.controls());
    try {
      // Of several, Boot makes the one that feeds them all primary.
      metrics.bindTo(bean(MeterRegistry.class));
    } catch (NoUniqueBeanDefinitionException several) {
      Log.MAIN.warn("No MeterRegistry is primary, so none gets MCP's metrics. Bind McpMetrics.");
    }
    return metrics::close;
  }

  /** Names the mapper of the first converter that Spring MVC would write JSON with. */
  private void chooseMapper(McpServer.Builder builder) {
    List<Object> adapters = beansOf(ADAPTER);
    // Spring Data REST has a subclass with a mapper of its own.
    adapters.sort(Comparator.comparing(adapter -> !adapter.getClass().getName().equals(ADAPTER)));
    for (Object adapter : adapters) {
      for (Object converter : (List<?>) Reflect.call(adapter, "getMessageConverters")) {
        if (((HttpMessageConverter<?>) converter)
                .canWrite(HashMap.class, MediaType.APPLICATION_JSON)
            && Mappers.isMapper(converter)) {
          builder.jsonMapper(converter);
          return;
        }
      }
    }
  }

  private void chooseValidator(McpServer.Builder builder) {
    for (String api : new String[] {"javax", "jakarta"}) {
      Class<?> type = HostClasses.linked(api + ".validation.Validator");
      try {
        if (type != null) {
          builder.validator(bean(type));
        }
      } catch (NoSuchBeanDefinitionException noneOrSeveral) {
        // The default validator serves.
      }
    }
  }

  static Object field(Object bean, String name) {
    return new DirectFieldAccessor(bean).getPropertyValue(name);
  }

  List<Object> beansOf(String className) {
    Class<?> type = HostClasses.linked(className);
    List<Object> beans = new ArrayList<>();
    for (ApplicationContext context : contexts) {
      if (type != null) {
        beans.addAll(context.getBeansOfType(type, false, true).values());
      }
    }
    return beans;
  }
}
