package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A web request's way in to a service. The permission checks are nearly always here. */
final class Handler {
  private static final String GUARD_MARKS =
      "P(re|ost)(Authorize|Filter)|Secured|RolesAllowed|DenyAll|Requires(Permissions|Roles)"
          + "|\\w*(Permission|Authorized|CheckRole|Privilege)\\w*";
  private static final Pattern GUARD_CALLS =
      Pattern.compile(
          "(check|valid|validate|verify|assert|ensure|require|has|is)\\w*"
              + "(Permi|Role|Allowed|Access|Authori|Scope|Admin|Privilege)\\w*");

  /**
   * A page that asks who is signed in passes that on, or compares it, and a direct call would not.
   */
  private static final Pattern ASKS_WHO =
      Pattern.compile(
          "HttpSession\\.getAttribute|.*\\.(getRemoteUser|get(User|Caller)Principal|isUserInRole|getSubject"
              + "|getAuthentication|(get)?[cC]urrent(User|Member)\\w*|getLogin(User|Id)\\w*)");

  private static final Pattern ONE_AUTHORITY =
      Pattern.compile("\\s*has(Role|Authority)\\('([^']+)'\\)\\s*");

  /** Its URL if annotations give one, else its name. */
  final String place;

  /** What it checks before it calls on, as the source would write it. */
  final Set<String> guards = new LinkedHashSet<>();

  /** The authorities that amount to those checks; null if they say more than that. */
  List<String> authorities = new ArrayList<>();

  final HostMethod method;

  private Handler(HostMethod method, List<MethodInsnNode> calls) {
    this.method = method;
    Annotated controller = Annotated.ofClass(method.owner);
    String path =
        Endpoints.pathsOf(controller).get(0) + "/" + Endpoints.pathsOf(method.annotations()).get(0);
    place =
        path.equals("/")
            ? method.toString()
            : ("/" + path).replaceAll("/+", "/").replaceFirst("(?<=.)/$", "");
    addGuards(controller);
    addGuards(method.annotations());
    for (MethodInsnNode call : calls) {
      if (GUARD_CALLS.matcher(call.name).matches()
          || ASKS_WHO.matcher(Code.nameOf(call)).matches()) {
        guards.add(Code.nameOf(call) + "()");
        authorities = null;
      }
    }
  }

  /** The handlers that call each method, by {@link #keyOf}. */
  static Map<String, List<Handler>> byCallee(Application application) {
    Map<String, List<Handler>> handlers = new HashMap<>();
    application.forEachOwn(
        type -> {
          if (!isController(type)) {
            return;
          }
          application
              .methodsOf(type)
              .forEach(
                  (method, code) -> {
                    if (method.method.getDeclaringClass() == type
                        && !Modifier.isPrivate(code.access)) {
                      List<MethodInsnNode> calls =
                          callsThroughHelpers(type, application.code(type), code);
                      Handler handler = new Handler(method, calls);
                      calls.stream()
                          .map(call -> keyOf(call.owner, call.name, call.desc))
                          .distinct()
                          .forEach(
                              key ->
                                  handlers
                                      .computeIfAbsent(key, k -> new ArrayList<>())
                                      .add(handler));
                    }
                  });
        });
    return handlers;
  }

  static String keyOf(String owner, String name, String descriptor) {
    return owner + "." + name + descriptor;
  }

  static boolean isController(Class<?> type) {
    return Shapes.marksOf(type).has("Controller", "RestController", "Path", "WebServlet")
        || type.getName().matches(".*(Controller|Action|ActionBean|Servlet)");
  }

  private static List<MethodInsnNode> callsThroughHelpers(
      Class<?> controller, List<MethodNode> helpers, MethodNode method) {
    List<MethodInsnNode> calls = Code.calls(method);
    Set<MethodNode> seen = new HashSet<>(Collections.singleton(method));
    for (int i = 0; i < calls.size(); i++) {
      MethodInsnNode call = calls.get(i);
      MethodNode helper =
          call.owner.equals(Type.getInternalName(controller))
              ? Code.among(helpers, call.name, call.desc)
              : null;
      if (helper != null && seen.add(helper)) {
        calls.addAll(Code.calls(helper));
      }
    }
    return calls;
  }

  private void addGuards(Annotated marks) {
    for (Annotation guard : Shapes.named(marks, GUARD_MARKS).toArray()) {
      String name = guard.annotationType().getSimpleName();
      // Backwards, since "value" is written first.
      String[] attributes =
          Arrays.stream(guard.annotationType().getDeclaredMethods())
              .map(attribute -> name + "." + attribute.getName())
              .sorted(Comparator.reverseOrder())
              .toArray(String[]::new);
      List<String> values = new ArrayList<>();
      new Annotated().add(guard).values(attributes).forEach(value -> values.add(value.toString()));
      guards.add("@" + name + (values.isEmpty() ? "" : "(" + String.join(", ", values) + ")"));
      String authority = values.size() == 1 ? authorityOf(name, values.get(0)) : null;
      if (authority == null) {
        authorities = null;
      } else if (authorities != null) {
        authorities.add(authority);
      }
    }
  }

  private static String authorityOf(String mark, String value) {
    Matcher expression = ONE_AUTHORITY.matcher(value);
    if (mark.equals("PreAuthorize") && expression.matches()) {
      String name = expression.group(2);
      return expression.group(1).equals("Role") && !name.startsWith("ROLE_")
          ? "ROLE_" + name
          : name;
    }
    // To requiresAuthority, a colon is what makes a Shiro permission.
    boolean exact =
        mark.equals("Secured")
            || mark.equals(value.contains(":") ? "RequiresPermissions" : "RequiresRoles");
    return exact ? value : null;
  }

  /** The annotations of its request parameter of this name. */
  Annotated parameter(String name) {
    for (int i = 0; i < method.parameterTypes.size(); i++) {
      Annotated marks = method.annotations(i);
      if (name.equals(method.compiledName(i))
          || name.equals(marks.text("RequestParam.value", "RequestParam.name"))) {
        return marks;
      }
    }
    return new Annotated();
  }
}
