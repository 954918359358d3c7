package io.github.mcpgraft.internal.host;

import io.github.mcpgraft.internal.invoke.Call;
import java.lang.annotation.Annotation;
import java.security.Principal;
import java.util.function.Function;

/** Parameters that hold Spring Security's user. A caller who could set one could be anybody. */
final class SpringSecurityParameters {
  private static final String SECURITY = "org.springframework.security.";

  private SpringSecurityParameters() {}

  static boolean isPrincipal(Annotation[] annotations) {
    return HostClasses.marked(annotations, SECURITY + "core.annotation.AuthenticationPrincipal")
        || HostClasses.marked(
            annotations, SECURITY + "web.bind.annotation.AuthenticationPrincipal");
  }

  static Function<Call, Object> supplierFor(Class<?> type, Annotation[] annotations) {
    if (isPrincipal(annotations)) {
      return call -> only(type, SpringSecurityUser.detailsOf(SpringSecurityUser.current()));
    } else if (type.getName().startsWith(SECURITY) && Principal.class.isAssignableFrom(type)) {
      return call -> only(type, SpringSecurityUser.current());
    }
    return null;
  }

  /** Spring, too, passes null where the user is of another type. */
  private static Object only(Class<?> type, Object user) {
    return type.isInstance(user) ? user : null;
  }
}
