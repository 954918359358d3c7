package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.internal.host.identity.WildFlySecurity;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Takes our tickets in a WildFly application, just ahead of the container's login. A filter would
 * come too late for a key's user to meet the security constraints.
 */
final class WildFlyHandler {
  private static final String LOGIN =
      "io.undertow.servlet.handlers.security.ServletAuthenticationCallHandler";

  private final Methods methods = new Methods();
  private final Object login;
  private final Method currentRequest;
  private final Class<?> chainType;
  private final Object filter;

  private WildFlyHandler(Object login, Object servletContext) {
    this.login = login;
    currentRequest =
        Reflect.method(
            Reflect.load("io.undertow.servlet.handlers.ServletRequestContext", login.getClass()),
            "current");
    String api =
        Reflect.is(servletContext.getClass(), "jakarta.servlet.ServletContext")
            ? "jakarta"
            : "javax";
    chainType = Reflect.load(api + ".servlet.FilterChain", login.getClass());
    filter = Methods.create(HostClasses.servletTwin(api, "InnerRequests"));
  }

  /** Gives the undoing. It does nothing in another container. */
  static Runnable install(Object servletContext, Methods methods) {
    boolean isWildFly =
        servletContext.getClass().getName().startsWith("io.undertow.")
            && ((String) methods.call(servletContext, "getServerInfo"))
                .matches("(WildFly|JBoss).*");
    if (!isWildFly) {
      return () -> {};
    }
    Object first = methods.call(methods.call(servletContext, "getDeployment"), "getHandler");
    Class<?> type = Reflect.supertype(first.getClass(), "io.undertow.server.HttpHandler");
    List<Object> handlers = new ArrayList<>(Collections.singleton(first));
    // Several handlers lead to the login.
    List<Runnable> undo = new ArrayList<>();
    for (int i = 0; i < handlers.size(); i++) {
      Object handler = handlers.get(i);
      for (Field field : fieldsOf(handler, type)) {
        Object next = Reflect.read(field, handler);
        if (next != null && Reflect.is(next.getClass(), LOGIN)) {
          write(field, handler, new WildFlyHandler(next, servletContext).as(type));
          undo.add(() -> write(field, handler, next));
        } else if (next != null && !handlers.contains(next)) {
          handlers.add(next);
        }
      }
    }
    return () -> undo.forEach(Runnable::run);
  }

  private static List<Field> fieldsOf(Object handler, Class<?> type) {
    List<Field> fields = new ArrayList<>();
    Reflect.supertypes(handler.getClass())
        .forEach(owner -> Collections.addAll(fields, owner.getDeclaredFields()));
    fields.removeIf(field -> field.getType() != type);
    return fields;
  }

  private static void write(Field field, Object owner, Object value) {
    try {
      Reflect.open(field).set(owner, value);
    } catch (IllegalAccessException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  private Object as(Class<?> type) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (self, method, arguments) ->
            method.getDeclaringClass() == Object.class
                ? method.invoke(this, arguments)
                : handle(arguments[0]));
  }

  private Object handle(Object exchange) {
    Object context = Reflect.invoke(currentRequest, null);
    Object request = methods.call(context, "getServletRequest");
    if (methods.call(request, "getHeader", Ticket.HEADER) == null) {
      return methods.call(login, "handleRequest", exchange);
    }
    Object rest =
        Methods.implement(
            chainType,
            (method, arguments) -> {
              Visitor visitor =
                  ((Ticket) methods.call(request, "getAttribute", Ticket.ATTRIBUTE)).visitor;
              if (visitor.user instanceof WildFlySecurity.User) {
                methods.call(
                    methods.call(exchange, "getSecurityContext"),
                    "authenticationComplete",
                    ((WildFlySecurity.User) visitor.user).identity,
                    "MCP");
              }
              methods.call(context, "setServletRequest", arguments[0]);
              return methods.call(login, "handleRequest", exchange);
            });
    return methods.call(
        filter, "doFilter", request, methods.call(context, "getServletResponse"), rest);
  }
}
