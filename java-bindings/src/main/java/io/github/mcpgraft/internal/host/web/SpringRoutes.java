package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Route;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Asks Spring MVC for its routes, and how it fills their handlers' parameters. */
final class SpringRoutes implements Route.Binder {
  private static final String MVC = "org.springframework.web.servlet.mvc.method.";

  private final Methods methods;
  private final Object adapter;
  private final Object handler;

  private SpringRoutes(Methods methods, Object adapter, Object handler) {
    this.methods = methods;
    this.adapter = adapter;
    this.handler = handler;
  }

  static List<Route> of(WebApplication application) {
    List<Route> routes = new ArrayList<>();
    Methods methods = application.methods;
    for (Object context : application.springContexts()) {
      String adapterClass = MVC + "annotation.RequestMappingHandlerAdapter";
      // Spring Data REST has a subclass for its own handlers.
      Object adapter =
          application.beans(context, adapterClass).stream()
              .min(Comparator.comparing(bean -> !bean.getClass().getName().equals(adapterClass)))
              .orElse(null);
      for (Object mapping : application.beans(context, MVC + "RequestMappingInfoHandlerMapping")) {
        ((Map<?, ?>) methods.call(mapping, "getHandlerMethods"))
            .forEach(
                (info, handler) ->
                    new SpringRoutes(methods, adapter, handler).add(routes, info, context));
      }
    }
    return routes;
  }

  private void add(List<Route> routes, Object info, Object context) {
    Object bean = methods.call(handler, "getBean");
    if (bean instanceof String) {
      boolean isShared = (Boolean) methods.call(context, "isSingleton", bean);
      bean = isShared ? methods.call(context, "getBean", bean) : null;
    }
    Object patterns = methods.call(info, "getPatternsCondition");
    List<String> paths =
        patterns != null
            ? texts(patterns, "getPatterns")
            : texts(methods.call(info, "getPathPatternsCondition"), "getPatternValues");
    List<String> verbs = texts(methods.call(info, "getMethodsCondition"), "getMethods");
    Class<?> owner = (Class<?>) methods.call(handler, "getBeanType");
    for (String path : paths) {
      for (String verb : verbs.isEmpty() ? Collections.<String>singleton(null) : verbs) {
        Route route =
            new Route(verb, path, owner, (Method) methods.call(handler, "getMethod"), bean);
        route.conditions.addAll(texts(methods.call(info, "getParamsCondition"), "getExpressions"));
        route.consumes.addAll(
            texts(methods.call(info, "getConsumesCondition"), "getConsumableMediaTypes"));
        route.binder = adapter == null ? null : this;
        routes.add(route);
      }
    }
  }

  private List<String> texts(Object condition, String getter) {
    Collection<?> items = (Collection<?>) methods.call(condition, getter);
    return items.stream().map(Object::toString).collect(Collectors.toList());
  }

  private Object parameter(int index) {
    return ((Object[]) methods.call(handler, "getMethodParameters"))[index];
  }

  private Object resolver(int parameter) {
    for (Object resolver : (List<?>) methods.call(adapter, "getArgumentResolvers")) {
      if ((Boolean) methods.call(resolver, "supportsParameter", parameter(parameter))) {
        return resolver;
      }
    }
    return null;
  }

  @Override
  public boolean isFilledByApplication(int parameter) {
    Object resolver = resolver(parameter);
    // A subclass of Spring's binder for forms still takes what a form sends.
    return resolver != null
        && !Reflect.is(
            resolver.getClass(),
            "org.springframework.web.method.annotation.ModelAttributeMethodProcessor",
            "org.springframework.web.method.annotation.RequestParamMethodArgumentResolver");
  }

  @Override
  public Object convert(String text, Class<?> type) {
    Object factory =
        methods.call(
            adapter, "getDataBinderFactory", methods.call(handler, "createWithResolvedBean"));
    ServletApi api = ServletApi.of(HostClasses.springServletPackage());
    Object request =
        Methods.implement(api.requestType, (method, none) -> ServletApi.StandIn.nothing(method));
    Object web =
        Methods.create(
            HostClasses.find("org.springframework.web.context.request.ServletWebRequest"), request);
    Object binder = methods.call(factory, "createBinder", web, null, "date");
    return methods.call(binder, "convertIfNecessary", text, type);
  }

  @Override
  public String[] pageNames(int parameter) {
    Object resolver = resolver(parameter);
    String[] names = {"page", "size"};
    for (int i = 0; i < names.length && Methods.has(resolver, "getPageParameterName"); i++) {
      Object plain =
          methods.call(resolver, i == 0 ? "getPageParameterName" : "getSizeParameterName");
      names[i] =
          (String) methods.call(resolver, "getParameterNameToUse", plain, parameter(parameter));
    }
    return names;
  }

  @Override
  public int firstPage(int parameter) {
    return Boolean.TRUE.equals(Methods.read(resolver(parameter), "oneIndexedParameters")) ? 1 : 0;
  }
}
