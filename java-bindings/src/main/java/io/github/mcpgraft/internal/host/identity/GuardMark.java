package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** An annotation that says who may call a method. */
final class GuardMark {
  private static final String RIGHT =
      "(Perm(ission)?s?|Roles?|Auth(ority|orities|entication|enticated|orization)?|Login|Admin"
          + "|Privileges?|Access|Scopes?|Owner)";

  /** By simple name, since applications often copy these for an interceptor of their own. */
  private static final Pattern GUARDS =
      Pattern.compile(
          "(Pre|Post)(Authorize|Filter)|PreAuth|Secured|RolesAllowed|DenyAll|PermissionsAllowed"
              + "|Authenticated|SecurityBindingType|SaCheck\\w+"
              + "|Requires(User|Guest)|LoginRequired"
              + "|(Requires?|Required|Checks?|Needs?|Has|Must(Be|Have)?|Is|Only)(Any|All)?(Super)?"
              + RIGHT
              + "(Check)?"
              + "|(Super)?"
              + RIGHT
              + "(Only|Required|Check|Needed)");

  final Annotation annotation;

  /** The method, class or other annotation that it stands on. */
  final AnnotatedElement carrier;

  final boolean ofClass;

  /** The method or class that it guards, directly or inside another annotation. */
  final AnnotatedElement place;

  private GuardMark(Annotation annotation, AnnotatedElement carrier, AnnotatedElement place) {
    this.place = place;
    this.annotation = annotation;
    this.carrier = carrier;
    ofClass = place instanceof Class;
  }

  /** The nearest annotation of each kind on a method, its other declarations and their classes. */
  static List<GuardMark> allOn(Object target, Method method) {
    Set<Class<?>> types = new LinkedHashSet<>();
    Class<?> real = Proxies.realClass(target);
    Class<?> owner = real != null ? real : method.getDeclaringClass();
    types.addAll(Reflect.supertypes(owner));
    types.addAll(Reflect.supertypes(target.getClass()));
    List<GuardMark> marks = new ArrayList<>();
    Set<Class<?>> seen = new HashSet<>();
    for (Class<?> type : types) {
      for (Method declared : type.getDeclaredMethods()) {
        if (!declared.isSynthetic() && isSame(declared, method, owner)) {
          gather(declared, declared, seen, marks);
        }
      }
    }
    types.forEach(type -> gather(type, type, seen, marks));
    return marks;
  }

  private static boolean isSame(Method declared, Method method, Class<?> owner) {
    return declared.getName().equals(method.getName())
        && (Arrays.equals(declared.getParameterTypes(), method.getParameterTypes())
            || parametersIn(owner, declared).equals(parametersIn(owner, method)));
  }

  private static List<Class<?>> parametersIn(Class<?> owner, Method method) {
    List<Class<?>> classes = new ArrayList<>();
    for (Type parameter : method.getGenericParameterTypes()) {
      classes.add(JavaType.of(owner).member(parameter).raw);
    }
    return classes;
  }

  private static void gather(
      AnnotatedElement carrier, AnnotatedElement place, Set<Class<?>> seen, List<GuardMark> marks) {
    List<Class<?>> added = new ArrayList<>();
    for (Annotation annotation : carrier.getDeclaredAnnotations()) {
      if (seen.add(annotation.annotationType())) {
        marks.add(new GuardMark(annotation, carrier, place));
        added.add(annotation.annotationType());
      } else if (annotation.annotationType().getName().startsWith("cn.dev33.satoken.")) {
        // Sa-Token's all hold, where others' nearest one wins.
        marks.add(new GuardMark(annotation, carrier, place));
      }
    }
    added.forEach(type -> gather(type, place, seen, marks));
  }

  boolean isGuard() {
    if (!name().equals("SaIgnore") && OwnChecks.hasSaTokenHandler(this)) {
      return true;
    }
    // One that carries another guard is only a name for that one.
    return isGuard(type())
        && (isIn("cn.dev33.")
            || Arrays.stream(type().getAnnotations())
                .noneMatch(inner -> isGuard(inner.annotationType())));
  }

  private static boolean isGuard(Class<?> type) {
    return GUARDS.matcher(type.getSimpleName()).matches();
  }

  Class<? extends Annotation> type() {
    return annotation.annotationType();
  }

  String name() {
    return type().getSimpleName();
  }

  boolean isIn(String... packages) {
    return Reflect.startsWithAny(type().getName(), packages);
  }

  /** Its roles, or its expression. */
  List<String> texts() {
    Object value = Annotated.attribute(annotation, "value");
    return value instanceof String[]
        ? Arrays.asList((String[]) value)
        : Collections.singletonList(String.valueOf(value));
  }
}
