package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.RequestLine;
import java.security.Principal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A connector of our own on loopback, in Tomcat. It has its own threads, so a request that waits
 * for ours cannot starve it, and it works whatever the application's connectors speak. It serves
 * nothing without a ticket, and the application's own requests never meet it.
 */
final class TomcatEntrance implements Entrance {
  private static final String CATALINA = "org.apache.catalina.";
  private static final int NOT_FOUND = 404;

  /** How the application's connector reads a request. */
  private static final String[] COPIED = {
    "URIEncoding",
    "UseBodyEncodingForURI",
    "MaxPostSize",
    "MaxParameterCount",
    "MaxPartCount",
    "MaxPartHeaderSize",
    "ParseBodyMethods",
    "AsyncTimeout",
    "RedirectPort"
  };

  private final Methods methods = new Methods();
  private final Object context;
  private final Object connector;
  private final Object pipeline;
  private final String origin;
  private final Set<String> roles = new HashSet<>();

  /** Tomcat's own object behind a {@code ServletContext}; null in another container. */
  static Object contextOf(Object servletContext) {
    Object inner = servletContext;
    for (int layer = 0; layer < 3 && inner != null; layer++) {
      if (Reflect.is(inner.getClass(), CATALINA + "core.StandardContext")) {
        // Payara has kept the names of Tomcat's classes, but not its connectors.
        return inner.getClass().getName().startsWith("com.sun.enterprise.") ? null : inner;
      }
      boolean isTomcats = inner.getClass().getName().startsWith(CATALINA);
      inner = isTomcats ? Methods.read(inner, "context") : null;
    }
    return null;
  }

  /** Loads a servlet that would otherwise wait for its first request. */
  static void load(Object context, String servlet, Methods methods) {
    methods.call(methods.call(context, "findChild", servlet), "load");
  }

  TomcatEntrance(Object context) {
    this.context = context;
    Object engine = methods.call(methods.call(context, "getParent"), "getParent");
    Object service = methods.call(engine, "getService");
    pipeline = methods.call(engine, "getPipeline");
    Collections.addAll(roles, (String[]) methods.call(context, "findSecurityRoles"));
    for (Object constraint : (Object[]) methods.call(context, "findConstraints")) {
      Collections.addAll(roles, (String[]) methods.call(constraint, "findAuthRoles"));
    }
    connector =
        Methods.create(type("connector.Connector"), "org.apache.coyote.http11.Http11NioProtocol");
    configure((Object[]) methods.call(service, "findConnectors"));
    // The connector reaches the engine through its service, so ours is first for it alone.
    Object valve = Methods.implement(type("Valve"), (method, given) -> serve(given[0], given[1]));
    Object ourPipeline = standIn("Pipeline", pipeline, "getFirst", valve);
    Object ourEngine = standIn("Engine", engine, "getPipeline", ourPipeline);
    methods.call(connector, "setService", standIn("Service", service, "getContainer", ourEngine));
    withTomcatsLoader(() -> methods.call(connector, "start"));
    origin = "http://127.0.0.1:" + methods.call(connector, "getLocalPort");
  }

  private Class<?> type(String name) {
    return Reflect.load(CATALINA + name, context.getClass());
  }

  private Object standIn(String type, Object real, String getter, Object answer) {
    return Methods.implement(
        type(type),
        (method, given) ->
            method.getName().equals(getter) ? answer : Reflect.invoke(method, real, given));
  }

  private void configure(Object[] others) {
    for (String name : COPIED) {
      if (others.length > 0 && Methods.has(connector, "get" + name)) {
        Optional.ofNullable(methods.call(others[0], "get" + name))
            .ifPresent(value -> methods.call(connector, "set" + name, value));
      }
    }
    methods.call(connector, "setPort", 0);
    // With Tomcat's usual write buffer of 8 KB, a call for 57 KB takes 15% more CPU.
    Json.object(
            "address", "127.0.0.1",
            "minSpareThreads", "1",
            "maxThreads", "256",
            "acceptCount", "256",
            "maxKeepAliveRequests", "-1",
            "maxHttpHeaderSize", "32768",
            "socket.appWriteBufSize", "32768",
            "maxSwallowSize", "-1")
        .forEach((name, value) -> methods.call(connector, "setProperty", name, value));
  }

  /** Its threads inherit the loader, and with the application's they would count as a leak. */
  private void withTomcatsLoader(Runnable step) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(connector.getClass().getClassLoader());
    try {
      step.run();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private Object serve(Object request, Object response) {
    // An asynchronous handler's request comes this way twice.
    Ticket ticket = (Ticket) methods.call(request, "getAttribute", Ticket.ATTRIBUTE);
    ticket = ticket != null ? ticket : admit(request);
    if (ticket == null) {
      methods.call(response, "setStatus", NOT_FOUND);
      return methods.call(response, "setHeader", "Connection", "close");
    }
    try (AutoCloseable entered = enter(ticket.visitor)) {
      return methods.call(methods.call(pipeline, "getFirst"), "invoke", request, response);
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    } finally {
      if (!(Boolean) methods.call(request, "isAsyncStarted")) {
        ticket.end();
        dropNewSession(request);
      }
    }
  }

  private AutoCloseable enter(Visitor visitor) {
    if (!visitor.entersFirst) {
      return null;
    }
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(applicationLoader());
    try {
      return visitor.enter();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private ClassLoader applicationLoader() {
    return (ClassLoader) methods.call(methods.call(context, "getLoader"), "getClassLoader");
  }

  private Ticket admit(Object request) {
    if (methods.call(request, "getContext") != context) {
      return null;
    }
    String header = (String) methods.call(request, "getHeader", Ticket.HEADER);
    String verb = (String) methods.call(request, "getMethod");
    Ticket ticket = Ticket.redeem(header, verb, (String) methods.call(context, "getPath"));
    if (ticket == null) {
      return null;
    }
    Visitor visitor = ticket.visitor;
    Object raw = methods.call(request, "getCoyoteRequest");
    methods.call(methods.call(raw, "getMimeHeaders"), "removeHeader", Ticket.HEADER);
    methods.call(methods.call(raw, "scheme"), "setString", visitor.isSecure ? "https" : "http");
    methods.call(request, "setSecure", visitor.isSecure);
    methods.call(request, "setRemoteAddr", ticket.address);
    methods.call(request, "setRemoteHost", ticket.address);
    methods.call(request, "setAttribute", Ticket.ATTRIBUTE, ticket);
    visitor.attributes.forEach((name, value) -> methods.call(request, "setAttribute", name, value));
    if (visitor.isContainersUser || !visitor.roles.isEmpty()) {
      methods.call(request, "setUserPrincipal", principal(visitor));
    }
    Object facade = methods.call(request, "getRequest");
    // Tomcat's principal has only the roles that are declared. From 8.5, the user can be asked for
    // any.
    if (visitor.isContainersUser && Methods.has(request, "setRequest", facade)) {
      String api =
          Reflect.is(facade.getClass(), "jakarta.servlet.ServletRequest") ? "jakarta" : "javax";
      Object wrapping = Methods.create(HostClasses.servletTwin(api, "InnerRequests"));
      methods.call(request, "setRequest", methods.call(wrapping, "visit", facade, ticket));
    }
    return ticket;
  }

  /** Tomcat's realms ask only a principal of this class for its roles. */
  private Object principal(Visitor visitor) {
    Class<?> generic = type("realm.GenericPrincipal");
    Principal own = visitor.user.principal();
    if (generic.isInstance(own)) {
      return own;
    }
    Object made = Methods.create(generic, own.getName(), visitor.roles, own);
    return made != null ? made : Methods.create(generic, own.getName(), "", visitor.roles, own);
  }

  /** Nobody gets its cookie, so it would only fill the heap. */
  private void dropNewSession(Object request) {
    Object session = methods.call(request, "getSessionInternal", false);
    if (session != null && (Boolean) methods.call(methods.call(session, "getSession"), "isNew")) {
      methods.call(session, "expire");
    }
  }

  @Override
  public String origin() {
    return origin;
  }

  @Override
  public Collection<String> roles() {
    return roles;
  }

  /** Only if every constraint on the path does, whichever of them Tomcat would choose. */
  @Override
  public boolean refuses(RequestLine line, Predicate<String> holds) {
    boolean refuses = false;
    for (Object constraint : (Object[]) methods.call(context, "findConstraints")) {
      if ((Boolean) methods.call(constraint, "included", line.path.fill(name -> "1"), line.verb)) {
        String[] wanted = (String[]) methods.call(constraint, "findAuthRoles");
        if (wanted.length == 0 || Stream.of(wanted).anyMatch(holds)) {
          return false;
        }
        refuses = true;
      }
    }
    return refuses;
  }

  @Override
  public boolean sharesThreads() {
    return false;
  }

  @Override
  public void close() {
    withTomcatsLoader(
        () -> {
          methods.call(connector, "stop");
          methods.call(connector, "destroy");
        });
  }
}
