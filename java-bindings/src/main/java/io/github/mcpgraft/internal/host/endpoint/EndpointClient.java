package io.github.mcpgraft.internal.host.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.EndpointCall;
import io.github.mcpgraft.internal.call.EndpointCall.Outcome;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.identity.ApplicationLogin;
import io.github.mcpgraft.internal.host.identity.SaTokenUser;
import io.github.mcpgraft.internal.host.identity.ShiroUser;
import io.github.mcpgraft.internal.host.identity.SpringSecurityUser;
import io.github.mcpgraft.internal.host.web.WebApplication;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.spec.RequestLine;
import io.github.mcpgraft.internal.spec.WebSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One server's way into the application's endpoints. Nothing is opened before the first call. */
public final class EndpointClient {
  private static final String[] CERTIFICATES = {
    "javax.servlet.request.X509Certificate", "jakarta.servlet.request.X509Certificate"
  };
  private static final String NOT_RUN = "The call did not reach the application, and did not run. ";

  public final WebApplication application;

  private final WebSpec spec;
  private final boolean usesApplicationLogin;
  private final Methods methods = new Methods();
  private final SharedThreads threads = new SharedThreads();
  private final Map<Object, Runnable> shiroManagers = new ConcurrentHashMap<>();
  private final Set<String> probed = ConcurrentHashMap.newKeySet();
  private volatile Entrance entrance;
  private volatile boolean wasSecure;
  private volatile UrlRules rules;
  private SpringSecurityChains chains;
  private String contextPath;
  private Runnable removeHandler = () -> {};
  private boolean closed;

  public EndpointClient(WebSpec spec, boolean usesApplicationLogin) {
    this.spec = spec;
    this.usesApplicationLogin = usesApplicationLogin;
    application = new WebApplication(spec);
  }

  /**
   * Whether the application's URL rules refuse the call's user, whatever the arguments.
   *
   * @param roles the user must have one of these, if there are any
   */
  public boolean refuses(HostCall call, RequestLine line, Collection<String> roles) {
    HostUser user = call.user();
    boolean knowsRoles = !usesApplicationLogin || call.call.exchange() != null;
    Predicate<String> holds = role -> hasRole(user, role);
    if (lacksRoles(call, roles)
        || (knowsRoles && entrance != null && entrance.refuses(line, holds))) {
      return true;
    }
    if (rules == null) {
      rules = new UrlRules(application, new SpringSecurityChains(application, this));
    }
    return rules.refuse(line, user);
  }

  /** Whether roles are asked for, and the call's user is known to have none of them. */
  public static boolean lacksRoles(HostCall call, Collection<String> roles) {
    return !roles.isEmpty()
        && call.user() != null
        && ApplicationLogin.knowsRoles(call)
        && roles.stream().noneMatch(role -> hasRole(call.user(), role));
  }

  /** Has Tomcat load the servlets of Spring MVC that wait for their first request. */
  public static void loadPages(Object servletContext) {
    WebSpec spec = new WebSpec();
    spec.contexts.add(servletContext);
    Object tomcat = TomcatEntrance.contextOf(servletContext);
    if (tomcat != null) {
      new WebApplication(spec)
          .unloadedPages()
          .forEach(name -> TomcatEntrance.load(tomcat, name, new Methods()));
    }
  }

  /** Learns from a list's request what a later call that runs as a task, and has none, needs. */
  public void notice(Call call) {
    Object request = call.exchange() == null ? null : call.exchange().unwrap(Object.class);
    if (request != null && entrance == null) {
      wasSecure = (Boolean) methods.call(request, "isSecure");
      open(request);
    }
  }

  /**
   * Notes who calls. It must run inside the call's hooks.
   *
   * @param roles those that the handler's annotations name
   */
  public Visitor visitor(Call call, Collection<String> roles) {
    Object request = call.exchange() == null ? null : call.exchange().unwrap(Object.class);
    Entrance open = entrance != null ? entrance : open(request);
    Visitor visitor = new Visitor();
    visitor.hasOwnLogin = usesApplicationLogin;
    place(visitor, call, request);
    spec.headers.forEach((name, hook) -> visitor.headers.add(issued(name, hook, call)));
    spec.cookies.forEach((name, hook) -> visitor.cookies.add(issued(name, hook, call)));
    HostUser user = HostCall.of(call).user();
    visitor.user = user;
    // Away from its request, a container's user has no roles to ask, and its credentials must do.
    if (user == null || user instanceof SaTokenUser || (usesApplicationLogin && request == null)) {
      return visitor;
    }
    boolean ofSpring = user instanceof SpringSecurityUser;
    visitor.entersFirst = ofSpring ? chains.chains.isEmpty() : !usesApplicationLogin;
    visitor.isContainersUser = !ofSpring && !(user instanceof ShiroUser);
    Stream.concat(open.roles().stream(), roles.stream())
        .filter(role -> hasRole(user, role))
        .forEach(visitor.roles::add);
    if (user instanceof ShiroUser && !usesApplicationLogin) {
      shiroManagers.computeIfAbsent(
          ((ShiroUser) user).manager, manager -> ShiroSubjects.install(manager, this));
    }
    return visitor;
  }

  private static boolean hasRole(HostUser user, String role) {
    return user.hasAuthority(role)
        || (user instanceof SpringSecurityUser && user.hasAuthority("ROLE_" + role));
  }

  private void place(Visitor visitor, Call call, Object request) {
    if (request == null) {
      visitor.isSecure = wasSecure;
      visitor.host = Objects.toString(call.context().header("host"), "localhost");
      return;
    }
    visitor.isSecure = (Boolean) methods.call(request, "isSecure");
    wasSecure = visitor.isSecure;
    String name = (String) methods.call(request, "getServerName");
    boolean isBare = name.indexOf(':') >= 0 && !name.startsWith("[");
    visitor.host =
        (isBare ? "[" + name + "]" : name) + ":" + methods.call(request, "getServerPort");
    for (int i = 0; usesApplicationLogin && visitor.isSecure && i < CERTIFICATES.length; i++) {
      visitor.attributes.putAll(
          Json.object(CERTIFICATES[i], methods.call(request, "getAttribute", CERTIFICATES[i])));
    }
  }

  private static Object issued(String name, Function<McpContext, String> hook, Call call) {
    String value = hook.apply(call.context());
    if (value == null) {
      throw new Denial(
          String.format(
              "The application has issued no %s for the caller \"%s\", so the call was not run.",
              name, call.callerName()));
    }
    return Arrays.asList(name, value);
  }

  private synchronized Entrance open(Object request) {
    if (entrance != null) {
      return entrance;
    }
    Object context = application.servletContext();
    if (context == null && request != null) {
      context = methods.call(request, "getServletContext");
      spec.contexts.add(context);
    }
    Object tomcat = context == null ? null : TomcatEntrance.contextOf(context);
    if (closed || context == null || (tomcat == null && request == null)) {
      throw new ToolException(
          NOT_RUN
              + "The server does not know where its container listens. Serve MCP from that container.");
    }
    contextPath = (String) methods.call(context, "getContextPath");
    if (chains == null) {
      SpringSecurityChains found = new SpringSecurityChains(application, this);
      found.install();
      chains = found;
    }
    JettyFilter.install(context, methods);
    removeHandler = WildFlyHandler.install(context, methods);
    entrance = tomcat != null ? new TomcatEntrance(tomcat) : new SharedEntrance(request, methods);
    return entrance;
  }

  /**
   * Runs a call's requests. Where they need a thread of the container's, ours is given back
   * meanwhile, and the result is a stage.
   */
  public Object run(Call call, Callable<Object> requests) throws Exception {
    return entrance.sharesThreads() ? threads.run((EndpointCall) call, requests) : requests.call();
  }

  /** Makes one request, and waits for what the engine makes of its answer. */
  public Outcome send(Call call, Visitor visitor, byte[] plan, Map<String, Object> request) {
    String place =
        entrance.sharesThreads() ? Json.asList(request.get("path")).get(0).toString() : null;
    if (place != null && !probed.contains(place)) {
      // Without our filter in its way, a request would run with no user and from loopback.
      Map<String, Object> probe = Json.object("method", "OPTIONS", "path", request.get("path"));
      sendOnce(call, visitor, plan, probe, true);
      probed.add(place);
    }
    return sendOnce(call, visitor, plan, request, false);
  }

  private Outcome sendOnce(
      Call call, Visitor visitor, byte[] plan, Map<String, Object> request, boolean isProbe) {
    Ticket ticket = new Ticket(this, visitor, (String) request.get("method"), contextPath);
    Outcome outcome;
    boolean arrived;
    List<Object> headers = new ArrayList<>(visitor.headers);
    List<Object> cookies = new ArrayList<>(visitor.cookies);
    Runnable releaseToken = () -> {};
    try {
      if (visitor.user instanceof SaTokenUser) {
        releaseToken = ((SaTokenUser) visitor.user).addToken(headers, cookies);
      }
      request.putAll(
          Json.object(
              "base",
              entrance.origin() + contextPath,
              "host",
              visitor.host,
              "ticket",
              ticket.number,
              "headers",
              headers,
              "cookies",
              cookies,
              "passesCredentials",
              visitor.hasOwnLogin));
      if (entrance.sharesThreads()) {
        threads.watch((EndpointCall) call, ticket);
      }
      outcome = ((EndpointCall) call).exchange(plan, Json.text(request).getBytes(UTF_8));
    } finally {
      arrived = ticket.withdraw();
      releaseToken.run();
    }
    boolean failed = outcome.kind == Call.ReplyKind.FAILED;
    if (failed
        && !(isProbe && (arrived || (isAnswered(outcome) && !isRefused(outcome, visitor))))) {
      throw Failures.reported(new String(outcome.bytes, UTF_8));
    } else if (!arrived) {
      throw new ToolException(
          NOT_RUN
              + "In this container, McpFilter must be the first filter and be mapped to /*, and a login of"
              + " the container's own needs applicationLogin().");
    }
    return outcome;
  }

  /** A security constraint answers ahead of any filter. */
  private static boolean isRefused(Outcome failure, Visitor visitor) {
    return visitor.hasOwnLogin && new String(failure.bytes, UTF_8).contains("HTTP status 403");
  }

  private static boolean isAnswered(Outcome failure) {
    return new String(failure.bytes, UTF_8).contains("HTTP status");
  }

  /** Leaves the application as it was. */
  public synchronized void close() {
    closed = true;
    removeHandler.run();
    if (entrance != null) {
      entrance.close();
    }
    if (chains != null) {
      chains.remove();
    }
    shiroManagers.values().forEach(Runnable::run);
  }
}
