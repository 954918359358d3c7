package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.HostUser;
import io.github.mcpgraft.internal.host.Denial;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The checks for guard annotations that no proxy enforces. Each asks the annotation's own library,
 * as the web layer's interceptor would have.
 */
final class OwnChecks {
  private OwnChecks() {}

  /** The check for this annotation, or null if only the application can make it. */
  static Consumer<HostCall> of(GuardMark mark, Method method, boolean callsHaveUser) {
    if (mark.isIn(SaToken.PACKAGE) || hasSaTokenHandler(mark)) {
      return saToken(mark, method);
    } else if (!callsHaveUser) {
      return null;
    } else if (mark.isIn("org.apache.shiro.")) {
      return shiro(mark.annotation);
    }
    boolean standard = mark.isIn("javax.annotation.security.", "jakarta.annotation.security.");
    return standard && mark.name().equals("RolesAllowed") ? roles(mark.texts()) : null;
  }

  private static Consumer<HostCall> roles(List<String> roles) {
    return call -> {
      if (roles.stream().noneMatch(role -> hasRole(call.user(), role))) {
        throw new Denial("Access is denied: it needs the role " + String.join(" or ", roles) + ".");
      }
    };
  }

  private static Consumer<HostCall> shiro(Annotation annotation) {
    // As RequiresRoles has RoleAnnotationHandler, and RequiresAuthentication an Authenticated one.
    String stem =
        annotation
            .annotationType()
            .getSimpleName()
            .replaceAll("^Requires|s$", "")
            .replace("Authentication", "Authenticated");
    Class<?> type =
        Reflect.load(
            "org.apache.shiro.authz.aop." + stem + "AnnotationHandler",
            annotation.annotationType());
    try {
      Object handler = type.getConstructor().newInstance();
      Method check = Reflect.method(type, "assertAuthorized", Annotation.class);
      return call -> Reflect.invoke(check, handler, annotation);
    } catch (ReflectiveOperationException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  private static Consumer<HostCall> saToken(GuardMark mark, Method method) {
    // The check of a method covers the class that declares it, and some versions have no other.
    Object element = mark.carrier == method.getDeclaringClass() ? method : mark.carrier;
    String check = element instanceof Method ? "checkMethodAnnotation" : "checkElementAnnotation";
    Object strategy = constant(mark, "SaAnnotationStrategy", "instance");
    Object older = strategy != null ? strategy : constant(mark, "SaStrategy", "me");
    // One without a handler, such as @SaCheckEL, would be passed over.
    if (field(older, check) == null || (strategy != null && !hasSaTokenHandler(mark))) {
      return null;
    }
    return call -> {
      // Read for each call, since applications replace the function as they start.
      @SuppressWarnings("unchecked")
      Consumer<Object> function = (Consumer<Object>) field(older, check);
      function.accept(element);
    };
  }

  /** Whether Sa-Token checks this annotation, which may be one of the application's own. */
  static boolean hasSaTokenHandler(GuardMark mark) {
    Object handlers =
        field(constant(mark, "SaAnnotationStrategy", "instance"), "annotationHandlerMap");
    return handlers != null && ((Map<?, ?>) handlers).containsKey(mark.type());
  }

  private static Object constant(GuardMark mark, String strategy, String name) {
    return field(Reflect.load("cn.dev33.satoken.strategy." + strategy, mark.type()), name);
  }

  /** A public field of an object or a class; null if this version lacks it. */
  private static Object field(Object owner, String name) {
    if (owner == null) {
      return null;
    }
    try {
      return (owner instanceof Class ? (Class<?>) owner : owner.getClass())
          .getField(name)
          .get(owner);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }

  /** Whether a user has this role, as {@code @RolesAllowed} names it. */
  private static boolean hasRole(HostUser user, String role) {
    return user.hasAuthority(user instanceof SpringSecurityUser ? roleAuthority(role) : role);
  }

  /** The authority by which Spring Security knows a role. */
  static String roleAuthority(String role) {
    return role.startsWith("ROLE_") ? role : "ROLE_" + role;
  }
}
