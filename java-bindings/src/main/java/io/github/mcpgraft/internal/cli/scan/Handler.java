package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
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
  private static final Pattern ONE_AUTHORITY =
      Pattern.compile("\\s*has(Role|Authority)\\('([^']+)'\\)\\s*");
  private static final String MAPPING = "(Request|Get|Post|Put|Delete|Patch)Mapping|Path";

  /** Its URL if annotations give one, else its name. */
  final String place;

  /** What it checks before it calls on, as the source would write it. */
  final Set<String> guards = new LinkedHashSet<>();

  /** The authorities that amount to those checks; null if they say more than that. */
  List<String> authorities = new ArrayList<>();

  private final MethodNode method;

  private Handler(ClassNode controller, MethodNode method, List<MethodInsnNode> calls) {
    this.method = method;
    String path = pathOf(Marks.of(controller)) + "/" + pathOf(Marks.of(method));
    place =
        path.equals("/")
            ? TypeName.simple(controller.name) + "." + method.name
            : ("/" + path).replaceAll("/+", "/").replaceFirst("(?<=.)/$", "");
    addGuards(Marks.of(controller));
    addGuards(Marks.of(method));
    for (MethodInsnNode call : calls) {
      if (GUARD_CALLS.matcher(call.name).matches()) {
        guards.add(TypeName.simple(call.owner) + "." + call.name + "()");
        authorities = null;
      }
    }
  }

  /** The handlers that call each method, by {@link #keyOf}. */
  static Map<String, List<Handler>> byCallee(Application application) {
    Map<String, List<Handler>> handlers = new HashMap<>();
    for (ClassNode outline : application.ownClasses()) {
      ClassNode controller = isController(outline) ? application.find(outline.name) : null;
      for (MethodNode method :
          controller == null ? Collections.<MethodNode>emptyList() : controller.methods) {
        if ((method.access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC)) == 0
            && !method.name.startsWith("<")) {
          List<MethodInsnNode> calls = callsThroughHelpers(controller, method);
          Handler handler = new Handler(controller, method, calls);
          calls.stream()
              .map(call -> keyOf(call.owner, call.name, call.desc))
              .distinct()
              .forEach(key -> handlers.computeIfAbsent(key, k -> new ArrayList<>()).add(handler));
        }
      }
    }
    return handlers;
  }

  static String keyOf(String owner, String name, String descriptor) {
    return owner + "." + name + descriptor;
  }

  static boolean isController(ClassNode type) {
    return Marks.of(type).has("(Rest)?Controller|Path|WebServlet")
        || type.name.matches(".*(Controller|Action|ActionBean|Servlet)");
  }

  private static List<MethodInsnNode> callsThroughHelpers(ClassNode controller, MethodNode method) {
    List<MethodInsnNode> calls = Code.calls(method);
    Set<MethodNode> seen = new HashSet<>(Collections.singleton(method));
    for (int i = 0; i < calls.size(); i++) {
      MethodInsnNode call = calls.get(i);
      MethodNode helper =
          call.owner.equals(controller.name)
              ? Code.declared(controller, call.name, call.desc)
              : null;
      if (helper != null && seen.add(helper)) {
        calls.addAll(Code.calls(helper));
      }
    }
    return calls;
  }

  private static String pathOf(Marks marks) {
    return marks.value(MAPPING, "value|path");
  }

  private void addGuards(Marks marks) {
    for (String name : marks.named(GUARD_MARKS)) {
      List<String> values = marks.values(Pattern.quote(name), ".*");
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

  /** Its Swagger summary, or an empty string. */
  String summary() {
    return Marks.of(method).value("ApiOperation|Operation", "value|summary");
  }

  /** The annotations of its request parameter of this name. */
  Marks parameter(String name) {
    for (int i = 0;
        method.visibleParameterAnnotations != null && i < Type.getArgumentCount(method.desc);
        i++) {
      Marks marks = new Marks(method.visibleParameterAnnotations[i]);
      if (name.equals(Code.parameterName(method, i))
          || name.equals(marks.value("RequestParam", "value|name"))) {
        return marks;
      }
    }
    return new Marks(null);
  }
}
