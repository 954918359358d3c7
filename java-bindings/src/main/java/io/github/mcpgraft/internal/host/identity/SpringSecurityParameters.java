package io.github.mcpgraft.internal.host.identity;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Kind;
import java.lang.annotation.Annotation;
import java.security.Principal;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Parameters that hold Spring Security's user. A caller who could set one could be anybody. */
public final class SpringSecurityParameters {
  private static final String SECURITY = "org.springframework.security.";

  private static final String MARK = ".annotation.AuthenticationPrincipal";

  private SpringSecurityParameters() {}

  /** A parameter's {@code @AuthenticationPrincipal}, or null. */
  public static Annotation principalMark(Annotation[] annotations) {
    Annotation mark = HostClasses.mark(annotations, SECURITY + "core" + MARK);
    return mark != null ? mark : HostClasses.mark(annotations, SECURITY + "web.bind" + MARK);
  }

  public static Function<Call, Object> supplierFor(Class<?> type, Annotation[] annotations) {
    Annotation mark = principalMark(annotations);
    if (mark != null) {
      UnaryOperator<Object> part =
          SpringSecurityUser.partOf((String) Annotated.attribute(mark, "expression"));
      return call ->
          only(type, part.apply(SpringSecurityUser.detailsOf(SpringSecurityUser.current())));
    } else if (type.getName().startsWith(SECURITY) && Principal.class.isAssignableFrom(type)) {
      return call -> only(type, SpringSecurityUser.current());
    }
    return null;
  }

  /** Spring, too, passes null where the user is of another type. */
  private static Object only(Class<?> type, Object user) {
    return Kind.boxed(type).isInstance(user) ? user : null;
  }
}
