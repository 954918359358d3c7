package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.bind.FormParameters;
import io.github.mcpgraft.internal.bind.RequestParameters;
import io.github.mcpgraft.internal.call.HostExchange;
import io.github.mcpgraft.internal.host.ContainerRequest;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.BufferedReader;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The servlet request that a tool sees. It shows the container's request only on that request's
 * thread, and never its query, which holds the key and would let callers past a tool's inputs.
 */
final class ToolRequest extends ServletApi.StandIn {
  private final ServletApi api;
  private final HostCall call;
  private final HostExchange exchange;

  /** Lies over the container's attributes, so that the call leaves none behind. */
  private final Map<String, Object> attributes = new HashMap<>();

  private ToolSession scratchSession;

  ToolRequest(ServletApi api, HostCall call) {
    super(api.requestType);
    this.api = api;
    this.call = call;
    this.exchange = call.call.exchange();
  }

  @Override
  Object answer(Method method, Object[] arguments) throws Throwable {
    Object first = arguments == null ? null : arguments[0];
    switch (method.getName()) {
      case "getParameter":
        return parameters().containsKey(first) ? parameters().get(first)[0] : null;
      case "getParameterValues":
        return parameters().get(first);
      case "getParameterMap":
        return parameters();
      case "getParameterNames":
        return Collections.enumeration(parameters().keySet());
      case "getReader":
        return new BufferedReader(new StringReader(""));
      case "getInputStream":
        return HostClasses.servletTwin(api.name, "NoInput").getConstructor().newInstance();
      case "getAttribute":
        return attributes.containsKey(first) ? attributes.get(first) : shown(method, arguments);
      case "getAttributeNames":
        return attributeNames((Enumeration<?>) shown(method, arguments));
      case "setAttribute":
        return attributes.put((String) first, arguments[1]);
      case "removeAttribute":
        return attributes.put((String) first, null);
      case "getSession":
        return Boolean.FALSE.equals(first) ? existingSession() : session();
      case "getUserPrincipal":
        return call.principal();
      case "getRemoteUser":
        Principal principal = call.principal();
        return principal == null ? null : principal.getName();
      case "isUserInRole":
        return call.isSessionHidden() ? hasRole((String) first) : shown(method, arguments);
      case "getCookies":
      case "getRequestedSessionId":
        return call.isSessionHidden() ? null : shown(method, arguments);
      case "getHeader":
      case "getHeaders":
        boolean hidden = call.isSessionHidden() && "cookie".equalsIgnoreCase((String) first);
        return hidden ? nothing(method) : shown(method, arguments);
      case "getQueryString":
      case "isAsyncSupported":
        return nothing(method);
      case "startAsync":
      case "upgrade":
      case "authenticate":
      case "login":
      case "logout":
      case "changeSessionId":
        throw new IllegalStateException("A tool cannot call request." + method.getName() + "().");
      default:
        return shown(method, arguments);
    }
  }

  /** A controller's own arguments, and those that {@code pagedByRequest} sets. */
  private Map<String, String[]> parameters() {
    Map<String, String[]> parameters = new LinkedHashMap<>();
    FormParameters form = call.call.attached(FormParameters.class);
    if (form != null) {
      parameters.putAll(form.values);
    }
    RequestParameters set = call.call.attached(RequestParameters.class);
    if (set != null) {
      set.values.forEach((name, value) -> parameters.put(name, new String[] {value}));
    }
    return parameters;
  }

  /** The client's own session if it has one, else one that ends with the call. */
  Object session() {
    Object session = existingSession();
    if (session == null) {
      scratchSession = new ToolSession(api);
      session = scratchSession.proxy;
    }
    return session;
  }

  private Object existingSession() {
    if (scratchSession != null) {
      return scratchSession.proxy;
    }
    ContainerRequest request = call.isSessionHidden() ? null : ContainerRequest.of(exchange);
    return request == null ? null : request.session();
  }

  private boolean hasRole(String role) {
    return call.user() != null
        && (call.user().hasAuthority(role) || call.user().hasAuthority("ROLE_" + role));
  }

  private Enumeration<Object> attributeNames(Enumeration<?> shown) {
    Set<Object> names = new LinkedHashSet<>(Collections.list(shown));
    names.addAll(attributes.keySet());
    names.removeIf(name -> attributes.containsKey(name) && attributes.get(name) == null);
    return Collections.enumeration(names);
  }

  private Object shown(Method method, Object[] arguments) {
    Object request = exchange == null ? null : exchange.unwrap(api.requestType);
    return request != null
        ? Reflect.invoke(method, request, arguments)
        : withoutContainer(method, arguments);
  }

  /** Enough of a request for the logging aspects and utilities that expect one. */
  private Object withoutContainer(Method method, Object[] arguments) {
    switch (method.getName()) {
      case "getHeader":
        return call.call.context().header((String) arguments[0]);
      case "getHeaders":
        String value = call.call.context().header((String) arguments[0]);
        return value == null
            ? nothing(method)
            : Collections.enumeration(Collections.singleton(value));
      case "getMethod":
        return "POST";
      case "getScheme":
        return "http";
      case "getServerName":
        return "localhost";
      case "getServerPort":
        return 80;
      case "getContextPath":
        return "";
      case "getRequestURI":
      case "getServletPath":
        return MountPath.DEFAULT;
      case "getRequestURL":
        return new StringBuffer("http://localhost" + MountPath.DEFAULT);
      case "getRemoteAddr":
      case "getRemoteHost":
        // Not loopback, which old code tends to trust.
        return "0.0.0.0";
      case "getLocale":
        return Locale.getDefault();
      default:
        return nothing(method);
    }
  }
}
