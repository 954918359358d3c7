package io.github.mcpgraft.internal.agent;

import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Puts our filters around an application's own. The servlet API is reached by name. */
final class Filters {
  private static final String FIRST = "mcp-graft";
  private static final String LAST = "mcp-graft-behind-login";

  private Filters() {}

  /** For a container of Servlet 3.0 or later that is still starting the application. */
  static void addByServletApi(Object servletContext, Object filter, boolean first) {
    Object registration = call(servletContext, "addFilter", first ? FIRST : LAST, filter);
    call(registration, "setAsyncSupported", true);
    call(registration, "addMappingForUrlPatterns", null, !first, new String[] {"/*"});
  }

  /** Jetty's own classes have kept these methods since version 6, which has no such API. */
  static void addToJetty(Object handler, Object first, Object last) {
    Object holders = Reflect.call(handler, "getFilters");
    Object mappings = Reflect.call(handler, "getFilterMappings");
    Class<?> holderType =
        Reflect.method(handler.getClass(), "getFilters").getReturnType().getComponentType();
    Class<?> mappingType =
        Reflect.method(handler.getClass(), "getFilterMappings").getReturnType().getComponentType();
    try {
      List<Object> ourHolders = new ArrayList<>();
      List<Object> ourMappings = new ArrayList<>();
      for (Object filter : new Object[] {first, last}) {
        String name = filter == first ? FIRST : LAST;
        Object holder =
            holderType.getConstructor(filter.getClass().getInterfaces()[0]).newInstance(filter);
        call(holder, "setName", name);
        if (Reflect.method(holderType, "setAsyncSupported", boolean.class) != null) {
          call(holder, "setAsyncSupported", true);
        }
        Object mapping = mappingType.getConstructor().newInstance();
        call(mapping, "setFilterName", name);
        call(mapping, "setPathSpec", "/*");
        ourHolders.add(holder);
        ourMappings.add(mapping);
      }
      call(handler, "setFilters", around(holders, "getName", ourHolders));
      call(handler, "setFilterMappings", around(mappings, "getFilterName", ourMappings));
    } catch (ReflectiveOperationException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** A context that is started again still has ours from before. */
  private static Object around(Object present, String nameGetter, List<Object> ours) {
    List<Object> all =
        new ArrayList<>(Arrays.asList(present == null ? new Object[0] : (Object[]) present));
    all.removeIf(item -> Arrays.asList(FIRST, LAST).contains(Reflect.call(item, nameGetter)));
    all.add(0, ours.get(0));
    all.add(ours.get(1));
    return all.toArray((Object[]) Array.newInstance(ours.get(0).getClass(), 0));
  }

  /** Calls the public method of this name that takes these arguments. */
  static Object call(Object target, String name, Object... arguments) {
    for (Method method : target.getClass().getMethods()) {
      Class<?>[] types = method.getParameterTypes();
      if (method.getName().equals(name)
          && types.length == arguments.length
          && IntStream.range(0, types.length)
              .allMatch(
                  i -> arguments[i] == null || Kind.boxed(types[i]).isInstance(arguments[i]))) {
        return Reflect.invoke(Reflect.open(method), target, arguments);
      }
    }
    throw new IllegalStateException(target.getClass().getName() + " has no method " + name + ".");
  }
}
