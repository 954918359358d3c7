package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.bind.RequestValues;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.endpoint.EndpointClient;
import io.github.mcpgraft.internal.host.identity.MethodGuards;
import io.github.mcpgraft.internal.host.web.WebApplication;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Controllers;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.PathTemplate;
import io.github.mcpgraft.internal.model.Route;
import io.github.mcpgraft.internal.render.AnswerPlan;
import io.github.mcpgraft.internal.render.ResultRules;
import io.github.mcpgraft.internal.spec.RequestLine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** One endpoint that a tool uses, with the handler behind it if that is known. */
final class Endpoint {
  final RequestLine line;

  /** Both are null if no framework that we can ask serves it. */
  final Route route;

  final HostMethod handler;

  /** The roles that the handler's annotations name. */
  final List<String> roles = new ArrayList<>(0);

  private final EndpointClient client;
  private final Values values;
  private volatile List<PathTemplate> rivals;
  private volatile MethodGuards guards;

  /**
   * Finds the handler, and throws a {@link Misuse} if the text is likely a slip.
   *
   * @param isListed whether the team lists its parameters, as for another framework's
   */
  Endpoint(String text, boolean isListed, EndpointClient client, Values values) {
    this.client = client;
    this.values = values;
    line = new RequestLine(text);
    route = client.application.find(line);
    handler = route == null ? null : route.describe(values.types);
    if (route == null) {
      checkUnknown(isListed);
    } else {
      Annotated marks = handler.annotations();
      marks = marks.has("RolesAllowed", "PermitAll") ? marks : Annotated.ofClass(route.owner);
      marks.values("RolesAllowed.value").forEach(role -> roles.add(role.toString()));
    }
  }

  private void checkUnknown(boolean isListed) {
    WebApplication application = client.application;
    String path = line.path.toString();
    if (application.routes().isEmpty() || application.hasServletFor(path)) {
      return;
    }
    List<String> known = new ArrayList<>();
    for (Route other : application.routes()) {
      if (application.inside(path).stream().anyMatch(inner -> other.path.match(inner) != null)
          && !other.takes(line.verb)) {
        throw new Misuse(
            "the application has no %s. Did you mean \"%s %s\"?", line, other.verb, path);
      }
      known.add(other.toString());
    }
    String hint = Names.suggest(line.toString(), known);
    boolean isNear = hint.startsWith("Did") && !path.matches(".*\\.\\w+");
    if (!isListed || (isNear && HostClasses.find("org.apache.struts2.StrutsConstants") == null)) {
      throw new Misuse(
          "no handler of Spring MVC or JAX-RS has %s. %sA path starts inside the context path.%s",
          line,
          hint.startsWith("Did") ? hint + " " : "",
          isListed ? "" : " If another framework serves it, list its parameters with inputs(...).");
    }
  }

  /** How its answer is shaped. */
  AnswerPlan answer(ResultRules rules) {
    boolean writesBody =
        handler != null
            && !Controllers.rendersView(route.owner, route.method)
            && !isResponse(handler.returnType);
    JavaType returned = writesBody ? handler.returnType : JavaType.of(Object.class);
    return new AnswerPlan(values.plans, values.wrappers, returned, rules);
  }

  /** In Spring MVC, what a handler returns is the body only if it says so. */
  private boolean isResponse(JavaType returned) {
    String mark = "org.springframework.web.bind.annotation.ResponseBody";
    return !route.isJaxRs
        && !returned.toString().contains("Entity")
        && !HostClasses.marked(
            handler.annotations().add(Annotated.ofClass(route.owner).toArray()).toArray(), mark);
  }

  /** Refuses values that would lead to another handler, as {@code export} may in place of an id. */
  void checkPath(RequestValues arguments) {
    if (route == null || line.path.variables.isEmpty()) {
      return;
    }
    if (rivals == null) {
      rivals = findRivals();
    }
    String path = arguments.path(line);
    // Before version 5.3, Spring passes over an ending.
    String stem = path.replaceFirst("\\.[^/.]*$", "");
    // The engine refuses a value with a slash, in better words.
    if (path.split("/", -1).length == line.path.toString().split("/", -1).length
        && (!rivals.get(0).fits(path)
            || rivals.stream().skip(1).anyMatch(rival -> rival.fits(path) || rival.fits(stem)))) {
      throw new ToolException(
          String.format(
              "With this value of %s the path would not be that of %s, so the call did not run.",
              String.join(" or ", line.path.variables), line));
    }
  }

  /** The route's own template, and then those that would win over it, each as a whole path. */
  private List<PathTemplate> findRivals() {
    String whole = line.path.toString();
    String inner =
        client.application.inside(whole).stream()
            .filter(path -> route.path.match(path) != null)
            .findFirst()
            .orElse(whole);
    String before = whole.substring(0, whole.indexOf(inner));
    String after = whole.substring(before.length() + inner.length());
    List<PathTemplate> all =
        new ArrayList<>(Collections.singleton(route.path.within(before, after)));
    for (Route other : client.application.routes()) {
      if (other.takes(line.verb)
          && other.path.specificity > route.path.specificity
          && other.path.literals.get(0).startsWith(route.path.literals.get(0))
          && !other.method.equals(route.method)) {
        all.add(other.path.within(before, after));
      }
    }
    return all;
  }

  /**
   * Whether the application's URL rules or annotations refuse the call's user, whatever is sent.
   */
  boolean refuses(HostCall call) {
    if (call.user() == null) {
      return false;
    }
    try {
      return client.refuses(call, line, jaxRsRoles()) || guardsRefuse();
    } catch (RuntimeException | LinkageError unknown) {
      Log.MAIN.log(Log.Level.DEBUG, "Cannot tell who may call " + line + ".", unknown);
      return false;
    }
  }

  /** We check these ourselves, since JAX-RS does so only where that is switched on. */
  List<String> jaxRsRoles() {
    return route != null && route.isJaxRs ? roles : Collections.emptyList();
  }

  private boolean guardsRefuse() {
    if (route == null || route.bean == null) {
      return false;
    }
    if (guards == null) {
      guards = new MethodGuards(route.bean, route.method);
    }
    Set<String> read = guards.argumentsRead();
    try {
      if (guards.canRehearse() && read != null && read.isEmpty()) {
        guards.rehearse(new Object[route.method.getParameterCount()]);
      }
      return false;
    } catch (RuntimeException failure) {
      return Denial.is(failure);
    }
  }
}
