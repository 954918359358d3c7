package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.call.ProxyGuards;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.model.ContainerProxies;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The annotations that say who may call a method, and what enforces each of them. */
public final class MethodGuards implements ProxyGuards {
  private static final Pattern VARIABLE = Pattern.compile("#(\\w+)");
  private static final Pattern ONE_AUTHORITY =
      Pattern.compile("\\s*has(Role|Authority)\\(\\s*'([^']+)'\\s*\\)\\s*");

  private static final String[] STANDARD = {
    "javax.annotation.security.", "jakarta.annotation.security."
  };

  private final Object target;
  private final Method method;
  private final List<GuardMark> marks;
  private final List<GuardMark> guards = new ArrayList<>();

  /** Null unless the method has a guard, and the object is a proxy of Spring's. */
  private final ProxyAdvice advice;

  /** Reads a method of an object, which may be a proxy. */
  public MethodGuards(Object target, Method method) {
    this.target = target;
    this.method = method;
    marks = GuardMark.allOn(target, method);
    marks.stream().filter(mark -> mark.isGuard() && !isOverridden(mark)).forEach(guards::add);
    boolean advised = Reflect.is(target.getClass(), "org.springframework.aop.framework.Advised");
    advice = advised && !guards.isEmpty() ? new ProxyAdvice(target, method) : null;
  }

  private boolean isOverridden(GuardMark guard) {
    if (guard.isIn("cn.dev33.satoken.")) {
      return marks.stream()
          .anyMatch(
              mark ->
                  mark.name().equals("SaIgnore")
                      && (mark.carrier.equals(method)
                          || mark.carrier == method.getDeclaringClass()));
    }
    String standard = "RolesAllowed|DenyAll|PermitAll";
    return guard.ofClass
        && guard.name().matches(standard)
        && marks.stream().anyMatch(mark -> !mark.ofClass && mark.name().matches(standard));
  }

  /**
   * Finds what enforces each guard.
   *
   * @param authorities those that the tool requires of its user
   * @param vouchedFor the annotations that the team says are enforced where we cannot see
   * @param unenforced told the name of each annotation that nothing would enforce
   * @return the checks that each call must pass, since no proxy makes them
   */
  public List<Consumer<HostCall>> enforce(
      boolean callsHaveUser,
      Collection<String> authorities,
      Collection<Class<? extends Annotation>> vouchedFor,
      Consumer<String> unenforced) {
    List<Consumer<HostCall>> checks = new ArrayList<>();
    // Its container may map roles otherwise than the web module, or be told to by a descriptor.
    boolean isEjb = !guards.isEmpty() && ContainerProxies.isEjb(target);
    for (GuardMark guard : guards) {
      if (vouchedFor.contains(guard.type())
          || (advice != null && !guard.isIn("cn.dev33.") && advice.enforces(guard))
          || (isEjb && guard.isIn(STANDARD))
          || isMetBy(authorities, guard)) {
        continue;
      }
      Consumer<HostCall> check = OwnChecks.of(guard, method, callsHaveUser);
      if (check == null) {
        unenforced.accept(guard.name());
      } else {
        checks.add(check);
      }
    }
    return checks;
  }

  /** The roles that {@code @RolesAllowed} names. */
  public List<String> roles() {
    List<String> roles = new ArrayList<>();
    guards.stream()
        .filter(guard -> guard.name().equals("RolesAllowed"))
        .forEach(guard -> roles.addAll(guard.texts()));
    return roles;
  }

  /** Whether a guard of Spring's asks for nothing but one of these authorities. */
  private static boolean isMetBy(Collection<String> authorities, GuardMark guard) {
    if (!guard.isIn("org.springframework.security.")) {
      return false;
    } else if (guard.name().equals("Secured")) {
      return guard.texts().stream().anyMatch(authorities::contains);
    }
    Matcher one = ONE_AUTHORITY.matcher(guard.texts().get(0));
    if (!guard.name().equals("PreAuthorize") || !one.matches()) {
      return false;
    }
    boolean isRole = one.group(1).equals("Role");
    return authorities.contains(isRole ? OwnChecks.roleAuthority(one.group(2)) : one.group(2));
  }

  @Override
  public boolean canRehearse() {
    return advice != null && advice.hasGuards();
  }

  @Override
  public void rehearse(Object[] arguments) {
    advice.rehearse(arguments);
  }

  /** A custom voter behind {@code @Secured} may look at any. */
  @Override
  public Set<String> argumentsRead() {
    Set<String> names = new HashSet<>();
    for (GuardMark guard : guards) {
      if (guard.name().equals("PreFilter")
          || (guard.name().equals("Secured")
              && !guard.texts().stream().allMatch(text -> text.matches("(ROLE|IS)_.*")))) {
        return null;
      } else if (guard.name().equals("PreAuthorize")) {
        String expression = guard.texts().get(0);
        if (expression.matches("(?s).*\\{\\w+}.*")) {
          // A template, which another annotation fills.
          return null;
        }
        for (Matcher variable = VARIABLE.matcher(expression); variable.find(); ) {
          names.add(variable.group(1));
        }
      }
    }
    return names;
  }

  /** Whether the method asks for a transaction that nothing will start. */
  public boolean missesTransaction() {
    return Proxies.realClass(target) == target.getClass()
        && marks.stream()
            .anyMatch(
                mark -> mark.isIn("org.springframework.transaction.annotation.Transactional"));
  }
}
