package io.github.mcpgraft.internal.host.endpoint;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.identity.ShiroUser;
import io.github.mcpgraft.internal.host.web.WebApplication;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Methods;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.RequestLine;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.security.Principal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Asks Spring Security's and Shiro's URL rules whether they would refuse the thread's user. */
final class UrlRules {
  private static final String SPRING = "org.springframework.security.";
  private static final String SHIRO = "org.apache.shiro.web.";

  /** What only a real call can tell. */
  private static final Pattern OF_THE_CALL =
      Pattern.compile("get(Parameter|Header|Cookies|Session|Remote|Input|Reader).*");

  private final Methods methods = new Methods();
  private final SpringSecurityChains spring;
  private final List<Object> shiroFilters;
  private final Object servletContext;

  UrlRules(WebApplication application, SpringSecurityChains spring) {
    this.spring = spring;
    shiroFilters = application.beans(SHIRO + "servlet.AbstractShiroFilter");
    servletContext = application.servletContext();
  }

  /** True only if they would whatever the arguments are. */
  boolean refuse(RequestLine line, HostUser user) {
    boolean asks = user instanceof ShiroUser ? !shiroFilters.isEmpty() : !spring.chains.isEmpty();
    if (!asks || servletContext == null) {
      return false;
    }
    Sample sample = new Sample(line);
    if (user instanceof ShiroUser) {
      return shiroFilters.stream().anyMatch(filter -> shiroRefuses(filter, sample));
    }
    for (Object chain : spring.chains) {
      if ((Boolean) methods.call(chain, "matches", sample.request)) {
        return spring.filtersOf(chain).stream().anyMatch(filter -> refuses(filter, sample, user));
      }
    }
    return false;
  }

  private boolean refuses(Object filter, Sample sample, HostUser user) {
    boolean intercepts =
        Reflect.is(filter.getClass(), SPRING + "access.intercept.AbstractSecurityInterceptor");
    sample.wasRead = false;
    if (intercepts) {
      return interceptorRefuses(filter, sample, user.principal()) && !sample.wasRead;
    } else if (!Reflect.is(
        filter.getClass(), SPRING + "web.access.intercept.AuthorizationFilter")) {
      return false;
    }
    Object manager = Methods.read(filter, "authorizationManager");
    Supplier<Object> who = user::principal;
    String question =
        Methods.has(manager, "authorize", who, sample.request) ? "authorize" : "check";
    Object decision = methods.call(manager, question, who, sample.request);
    if (decision == null || (Boolean) methods.call(decision, "isGranted") || sample.wasRead) {
      return false;
    }
    // Any other rule may have looked at the sample in place of a variable.
    String kind = decision.getClass().getSimpleName();
    return !sample.hasVariables
        || kind.startsWith("Authority")
        || (kind.startsWith("Expression")
            && !methods
                .call(methods.call(decision, "getExpression"), "getExpressionString")
                .toString()
                .contains("#"));
  }

  private boolean interceptorRefuses(Object filter, Sample sample, Principal user) {
    Object response = sample.stub("http.HttpServletResponse");
    Object chain = sample.stub("FilterChain");
    Object invocation =
        Methods.create(
            Reflect.load(SPRING + "web.FilterInvocation", filter.getClass()),
            sample.request,
            response,
            chain);
    Object source = methods.call(filter, "obtainSecurityMetadataSource");
    Collection<?> rules = (Collection<?>) methods.call(source, "getAttributes", invocation);
    if (rules == null
        || rules.isEmpty()
        || (sample.hasVariables && rules.toString().contains("#"))) {
      return false;
    }
    try {
      if (filter.getClass().getName().startsWith(SPRING)) {
        // Its own filtering would publish an event for each refusal.
        methods.call(
            methods.call(filter, "getAccessDecisionManager"), "decide", user, invocation, rules);
      } else {
        methods.call(filter, "doFilter", sample.request, response, chain);
      }
      return false;
    } catch (RuntimeException failure) {
      return Denial.is(failure);
    }
  }

  private boolean shiroRefuses(Object shiro, Sample sample) {
    Object resolver = methods.call(shiro, "getFilterChainResolver");
    Object manager = methods.call(resolver, "getFilterChainManager");
    for (Object pattern : (Set<?>) methods.call(manager, "getChainNames")) {
      if ((Boolean) methods.call(resolver, "pathMatches", pattern, sample.path)) {
        for (Object filter : (List<?>) methods.call(manager, "getChain", pattern)) {
          if (filter
              .getClass()
              .getName()
              .matches(".*shiro.*\\.(Roles|Permissions)AuthorizationFilter")) {
            Object wanted = ((Map<?, ?>) Methods.read(filter, "appliedPaths")).get(pattern);
            Object response = sample.stub("http.HttpServletResponse");
            if (!(Boolean)
                methods.call(filter, "isAccessAllowed", sample.request, response, wanted)) {
              return true;
            }
          }
        }
        return false;
      }
    }
    return false;
  }

  /** A request for an endpoint, with a sample in place of each variable. */
  private final class Sample {
    final String path;
    final boolean hasVariables;
    final Object request;
    boolean wasRead;

    private final String verb;
    private final String api = HostClasses.springServletPackage();
    private final Map<Object, Object> attributes = new HashMap<>();

    Sample(RequestLine line) {
      verb = line.verb;
      path = line.path.fill(name -> "1");
      hasVariables = !line.path.variables.isEmpty();
      request = Methods.implement(HostClasses.find(api + ".http.HttpServletRequest"), this::answer);
    }

    Object stub(String type) {
      return Methods.implement(
          HostClasses.find(api + "." + type), (method, given) -> nothing(method));
    }

    private Object answer(Method method, Object[] given) {
      switch (method.getName()) {
        case "getMethod":
          return verb;
        case "getServletPath":
          return path;
        case "getContextPath":
          return methods.call(servletContext, "getContextPath");
        case "getRequestURI":
          return methods.call(servletContext, "getContextPath") + path;
        case "getServletContext":
          return servletContext;
        case "getAttribute":
          return attributes.get(given[0]);
        case "setAttribute":
          attributes.put(given[0], given[1]);
          return null;
        case "removeAttribute":
          attributes.remove(given[0]);
          return null;
        case "getHttpServletMapping":
          return Methods.implement(method.getReturnType(), (inner, none) -> nothing(inner));
        case "getQueryString":
          // Read for a log line, whatever the rule is.
          return null;
        default:
          wasRead |= OF_THE_CALL.matcher(method.getName()).matches();
          return nothing(method);
      }
    }

    /** An ordinary request to the default servlet, with nothing else to tell. */
    private Object nothing(Method method) {
      Class<?> type = method.getReturnType();
      if (type.isEnum()) {
        return Arrays.stream(type.getEnumConstants())
            .filter(constant -> constant.toString().matches("REQUEST|DEFAULT"))
            .findAny()
            .orElse(null);
      }
      return type == Enumeration.class
          ? Collections.emptyEnumeration()
          : type.isPrimitive() && type != void.class
              ? Array.get(Array.newInstance(type, 1), 0)
              : null;
    }
  }
}
