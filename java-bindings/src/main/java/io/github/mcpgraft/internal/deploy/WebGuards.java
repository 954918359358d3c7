package io.github.mcpgraft.internal.deploy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.core.MethodParameter;
import org.springframework.util.ClassUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;

/** What an application has added to Spring MVC, and tools do not pass through. */
final class WebGuards {
  private static final String MVC = "org.springframework.web.servlet.";
  private static final String ADAPTER = MVC + "mvc.method.annotation.RequestMappingHandlerAdapter";
  private static final String MAPPED = MVC + "handler.MappedInterceptor";

  /** The resolvers of these libraries, and for their types, tell nothing of who is calling. */
  private static final String[] LIBRARIES = {"org.springframework.", "com.baomidou."};

  private final SpringHost host;

  WebGuards(SpringHost host) {
    this.host = host;
  }

  void nameInterceptors() {
    List<Object> interceptors = host.beansOf(MAPPED);
    for (Object mapping : host.beansOf(MVC + "handler.AbstractHandlerMapping")) {
      interceptors.addAll((List<?>) SpringHost.field(mapping, "adaptedInterceptors"));
    }
    Set<String> names = new TreeSet<>();
    for (Object interceptor : interceptors) {
      boolean mapped = interceptor.getClass().getName().equals(MAPPED);
      names.add(nameOf(mapped ? Reflect.call(interceptor, "getInterceptor") : interceptor));
    }
    names.removeIf(name -> Reflect.startsWithAny(name, LIBRARIES));
    if (!names.isEmpty()) {
      Log.MAIN.info("Tools that call methods bypass the application's MVC interceptors: " + names);
    }
  }

  /**
   * A type that the application's own resolver fills is its user or tenant, as a rule. Callers must
   * not choose those, so such a parameter fails its call until the entry class gives it a value.
   */
  void closeResolvedTypes(McpServer.Builder builder) {
    for (Object adapter : host.beansOf(ADAPTER)) {
      for (Object advice :
          ((Map<?, ?>) SpringHost.field(adapter, "modelAttributeAdviceCache")).keySet()) {
        builder.controllerAdvice((Class<?>) Reflect.call(advice, "getBeanType"));
      }
    }
    Set<Class<?>> closed = new HashSet<>();
    for (Object resolver : customResolvers()) {
      for (MethodParameter parameter : handlerParameters()) {
        Class<?> type = parameter.getParameterType();
        if (!Reflect.isPlatform(type)
            && !Reflect.startsWithAny(type.getName(), LIBRARIES)
            && ((HandlerMethodArgumentResolver) resolver).supportsParameter(new Bare(parameter))
            && closed.add(type)) {
          close(builder, type, resolver);
        }
      }
    }
  }

  private static void close(McpServer.Builder builder, Class<?> type, Object resolver) {
    String rule =
        String.format(
            "A %1$s parameter is filled by %2$s, which tools bypass, and no caller may choose it."
                + " A tool that takes one needs fromCaller(%1$s.class, ...).",
            type.getSimpleName(), nameOf(resolver));
    Log.MAIN.info(rule);
    builder.fromCaller(
        type,
        context -> {
          throw new ToolException(rule);
        });
  }

  private List<Object> customResolvers() {
    List<Object> resolvers = new ArrayList<>();
    for (Object adapter : host.beansOf(ADAPTER)) {
      resolvers.addAll((List<?>) Reflect.call(adapter, "getArgumentResolvers"));
    }
    resolvers.removeIf(resolver -> Reflect.startsWithAny(nameOf(resolver), LIBRARIES));
    return resolvers;
  }

  private List<MethodParameter> handlerParameters() {
    List<MethodParameter> parameters = new ArrayList<>();
    for (Object mapping : host.beansOf(MVC + "handler.AbstractHandlerMethodMapping")) {
      for (Object handler : ((Map<?, ?>) Reflect.call(mapping, "getHandlerMethods")).values()) {
        parameters.addAll(Arrays.asList(((HandlerMethod) handler).getMethodParameters()));
      }
    }
    return parameters;
  }

  private static String nameOf(Object bean) {
    return ClassUtils.getUserClass(bean).getName();
  }

  /** A parameter without its annotations, so that only a resolver that goes by type takes it. */
  private static final class Bare extends MethodParameter {
    Bare(MethodParameter parameter) {
      super(parameter);
    }

    @Override
    public Annotation[] getParameterAnnotations() {
      return new Annotation[0];
    }
  }
}
