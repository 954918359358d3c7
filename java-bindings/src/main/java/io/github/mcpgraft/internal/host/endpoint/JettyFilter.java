package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Puts the filter that takes our tickets ahead of a Jetty application's own, while it runs. */
final class JettyFilter {
  private static final String NAME = "mcp-graft-tickets";

  private JettyFilter() {}

  /** It does nothing in another container. */
  static void install(Object servletContext, Methods methods) {
    if (!servletContext.getClass().getName().contains(".jetty.")) {
      return;
    }
    Object context = methods.call(servletContext, "getContextHandler");
    Object handler = methods.call(context, "getServletHandler");
    if (methods.call(handler, "getFilter", NAME) != null) {
      return;
    }
    Class<?> handlerType = Methods.field(handler, "_filterMappings").getDeclaringClass();
    String jetty = handlerType.getPackage().getName();
    boolean isJakarta = Reflect.is(servletContext.getClass(), "jakarta.servlet.ServletContext");
    Class<?> filter = HostClasses.servletTwin(isJakarta ? "jakarta" : "javax", "InnerRequests");
    Object holder =
        Methods.create(Reflect.load(jetty + ".FilterHolder", handlerType), Methods.create(filter));
    methods.call(holder, "setName", NAME);
    if (Methods.has(holder, "setAsyncSupported", true)) {
      methods.call(holder, "setAsyncSupported", true);
    }
    Object mapping = Methods.create(Reflect.load(jetty + ".FilterMapping", handlerType));
    methods.call(mapping, "setFilterName", NAME);
    methods.call(mapping, "setPathSpec", "/*");
    methods.call(handler, "addFilter", holder);
    if (Methods.has(handler, "prependFilterMapping", mapping)) {
      methods.call(handler, "prependFilterMapping", mapping);
      return;
    }
    List<Object> all = new ArrayList<>(Collections.singleton(mapping));
    Optional.ofNullable((Object[]) methods.call(handler, "getFilterMappings"))
        .ifPresent(others -> Collections.addAll(all, others));
    methods.call(
        handler,
        "setFilterMappings",
        (Object) all.toArray((Object[]) Array.newInstance(mapping.getClass(), 0)));
  }
}
