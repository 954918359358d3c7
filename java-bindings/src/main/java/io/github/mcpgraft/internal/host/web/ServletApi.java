package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.HostClasses;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;

/**
 * The javax or the jakarta servlet types. A tool's request, response and session are proxies, since
 * each version of the API gives these interfaces other methods.
 */
final class ServletApi {
  final String name;
  final Class<?> requestType;
  final Class<?> responseType;
  final Class<?> sessionType;

  private ServletApi(String name) {
    this.name = name;
    requestType = HostClasses.linked(name + ".http.HttpServletRequest");
    responseType = HostClasses.linked(name + ".http.HttpServletResponse");
    sessionType = HostClasses.linked(name + ".http.HttpSession");
  }

  static ServletApi of(String servletPackage) {
    return new ServletApi(servletPackage);
  }

  Object request(HostCall call) {
    return call.part(ToolRequest.class, () -> new ToolRequest(this, call)).proxy;
  }

  Object response(HostCall call) {
    return call.part(ToolResponse.class, () -> new ToolResponse(this, call.call)).proxy;
  }

  Object session(HostCall call) {
    request(call);
    return call.existing(ToolRequest.class).session();
  }

  /** Answers for one of the API's interfaces. */
  abstract static class StandIn implements InvocationHandler {
    final Object proxy;

    StandIn(Class<?> type) {
      proxy = Proxy.newProxyInstance(StandIn.class.getClassLoader(), new Class<?>[] {type}, this);
    }

    abstract Object answer(Method method, Object[] arguments) throws Throwable;

    @Override
    public final Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
      if (method.getDeclaringClass() != Object.class) {
        return answer(method, arguments);
      }
      return method.getName().equals("equals")
          ? self == arguments[0]
          : method.invoke(this, arguments);
    }

    /** What a method gives when there is nothing to tell: empty, zero, false or null. */
    static Object nothing(Method method) {
      Class<?> type = method.getReturnType();
      if (type == Enumeration.class) {
        return Collections.emptyEnumeration();
      } else if (type == Collection.class) {
        return Collections.emptyList();
      }
      boolean hasZero = type.isPrimitive() && type != void.class;
      return hasZero ? Array.get(Array.newInstance(type, 1), 0) : null;
    }
  }
}
