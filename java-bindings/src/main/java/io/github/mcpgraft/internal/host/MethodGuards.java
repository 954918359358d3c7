package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Annotations that guard a method only when it is called through its proxy. */
public final class MethodGuards {
  private static final String[] GUARDS = {
    "org.springframework.security.access.prepost.PreAuthorize",
    "org.springframework.security.access.prepost.PostAuthorize",
    "org.springframework.security.access.prepost.PostFilter",
    "org.springframework.security.access.annotation.Secured",
    "javax.annotation.security.RolesAllowed",
    "jakarta.annotation.security.RolesAllowed",
    "org.apache.shiro.authz.annotation.RequiresPermissions",
    "org.apache.shiro.authz.annotation.RequiresRoles",
    "org.apache.shiro.authz.annotation.RequiresAuthentication",
    "org.apache.shiro.authz.annotation.RequiresUser"
  };

  private MethodGuards() {}

  /** The simple name of a security annotation that nothing will enforce on this call, or null. */
  public static String unenforcedGuard(Object target, Method method) {
    return unapplied(target, method, GUARDS);
  }

  /** Whether the method asks for a transaction that nothing will start. */
  public static boolean missesTransaction(Object target, Method method) {
    return unapplied(target, method, "org.springframework.transaction.annotation.Transactional")
        != null;
  }

  private static String unapplied(Object target, Method method, String... annotations) {
    Class<?> type = target.getClass();
    if (Proxies.realClass(target) != type) {
      return null;
    }
    Annotated all = Annotated.ofClass(type).add(method.getAnnotations());
    for (Class<?> supertype : Reflect.supertypes(type)) {
      for (Method declared : supertype.getDeclaredMethods()) {
        if (declared.getName().equals(method.getName())
            && Arrays.equals(declared.getParameterTypes(), method.getParameterTypes())) {
          all.add(declared.getAnnotations());
        }
      }
    }
    for (String name : annotations) {
      if (HostClasses.marked(all.toArray(), name)) {
        return name.substring(name.lastIndexOf('.') + 1);
      }
    }
    return null;
  }
}
