package io.github.mcpgraft.internal.cli.scan;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodNode;

/** Finds the handlers of Spring MVC and JAX-RS that answer with data, and not with a page. */
final class Endpoints {
  private static final String[] VERBS = {"GET", "POST", "PUT", "PATCH", "DELETE"};
  private static final String[] MAPPINGS = {
    "GetMapping",
    "PostMapping",
    "PutMapping",
    "PatchMapping",
    "DeleteMapping",
    "RequestMapping",
    "Path"
  };
  private static final Pattern SIGN_IN =
      Pattern.compile(
          "(?i).*/((log|sign)_?(in|out|off)|register|\\w*captcha\\w*|refresh_?token|token)(/.*|\\.\\w+)?");

  /** Sessions' ids and a cache's raw entries have no names by which secrets could be known. */
  private static final Pattern SESSIONS =
      Pattern.compile("(?i).*/((online|sessions)(/.*)?|(cache|redis)/.*\\{.*)");

  private final Application application;
  private final Host host;

  Endpoints(Application application, Host host) {
    this.application = application;
    this.host = host;
  }

  List<Candidate> candidates() {
    List<Candidate> found = new ArrayList<>();
    application.forEachOwn(
        type -> {
          Annotated marks = Annotated.ofClass(type);
          if (!Modifier.isAbstract(type.getModifiers())
              && marks.has("Controller", "RestController", "Path")) {
            application.methodsOf(type).forEach((method, code) -> add(marks, method, code, found));
          }
        });
    return found;
  }

  private void add(
      Annotated controller, HostMethod method, MethodNode code, List<Candidate> found) {
    Annotated marks = method.annotations();
    boolean isJaxRs = marks.has(VERBS);
    if (!isJaxRs
        && !(marks.has(Arrays.copyOf(MAPPINGS, 6)) && answersWithData(controller, method))) {
      return;
    }
    String base = pathsOf(controller).get(0);
    List<String> conditions = valuesOf(marks, "params");
    conditions.removeIf(condition -> !condition.matches("[\\w.-]+(=[\\w.-]+)?"));
    Set<String> variables = new HashSet<>();
    List<String> paths = new ArrayList<>(pathsOf(marks));
    paths.sort(Comparator.comparing(path -> !path.contains("{")));
    for (String own : paths) {
      // Another spelling of the same request is no other tool.
      if (variables.add(own.replaceAll("[^{]*(\\{[^}]*}|$)", "$1"))) {
        Candidate candidate = new Candidate(method, code);
        String path = ("/" + base + (own.isEmpty() ? "" : "/" + own)).replaceAll("/+", "/");
        candidate.path =
            host.pathOf(path, isJaxRs)
                + (conditions.isEmpty() ? "" : "?" + String.join("&", conditions));
        candidate.isAtRoot = own.replaceAll("\\{[^/]*|/", "").isEmpty();
        candidate.verb = verbOf(marks);
        if (path.replaceAll("\\{[^/]*", "").contains("*")) {
          candidate.obstacles.add("write a path in place of its wildcard");
        } else if (SIGN_IN.matcher(path).matches()) {
          candidate.obstacles.add("it is part of signing in");
        } else if (SESSIONS.matcher(path).matches()) {
          candidate.obstacles.add(
              "it may show SECRETS such as sessions' ids; list the rest in outputs");
        } else if (controller.has(
            "Profile", "Conditional", "ConditionalOnProperty", "ConditionalOnExpression")) {
          candidate.obstacles.add("its controller exists only under a profile or condition");
        }
        found.add(candidate);
      }
    }
  }

  private static boolean answersWithData(Annotated controller, HostMethod method) {
    String returned = method.returnType.raw.getSimpleName();
    boolean writesResponse =
        returned.equals("void")
            && method.parameterClasses().stream()
                .anyMatch(it -> it.getName().endsWith("ServletResponse"));
    return !returned.equals("ModelAndView")
        && (controller.has("RestController", "ResponseBody")
            || method.annotations().has("ResponseBody")
            || returned.matches("(Response|Http)Entity")
            || writesResponse);
  }

  /** Null if it takes any, or both GET and another, which says nothing of what it does. */
  private static String verbOf(Annotated marks) {
    List<String> verbs = valuesOf(marks, "method");
    for (int i = 0; i < VERBS.length; i++) {
      if (marks.has(VERBS[i], MAPPINGS[i])) {
        verbs.add(VERBS[i]);
      }
    }
    return verbs.isEmpty() || (verbs.contains("GET") && verbs.contains("POST"))
        ? null
        : verbs.get(0);
  }

  /** At least one, which may be empty. */
  static List<String> pathsOf(Annotated marks) {
    List<String> paths = valuesOf(marks, "value");
    paths.addAll(valuesOf(marks, "path"));
    return paths.isEmpty() ? Collections.singletonList("") : paths;
  }

  private static List<String> valuesOf(Annotated marks, String attribute) {
    String[] attributes =
        Stream.of(MAPPINGS).map(mark -> mark + "." + attribute).toArray(String[]::new);
    return marks.values(attributes).stream().map(String::valueOf).collect(toList());
  }
}
