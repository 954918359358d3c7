package io.github.mcpgraft.internal.host.web;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Download;
import io.github.mcpgraft.internal.call.ParameterSource;
import io.github.mcpgraft.internal.host.HostCall;
import io.github.mcpgraft.internal.host.identity.SpringSecurityParameters;
import io.github.mcpgraft.internal.model.HostClasses;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.security.Principal;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.ui.ExtendedModelMap;

/** Fills the parameters that a container or Spring MVC would, which no caller may supply. */
public final class HostParameters implements ParameterSource {
  private static final Pattern SERVLET_TYPE =
      Pattern.compile(
          "((?:javax|jakarta)\\.servlet)\\.(?:http\\.Http)?(ServletRequest|ServletResponse|Session)");

  /** The call's MVC model. */
  public static Map<String, Object> mvcModel(Call call) {
    return HostCall.of(call).part(ExtendedModelMap.class, ExtendedModelMap::new);
  }

  @Override
  public Function<Call, Object> supplierFor(Class<?> type, Annotation[] annotations) {
    Matcher servlet = SERVLET_TYPE.matcher(type.getName());
    if (servlet.matches()) {
      ServletApi api = ServletApi.of(servlet.group(1));
      switch (servlet.group(2)) {
        case "ServletRequest":
          return call -> api.request(HostCall.of(call));
        case "ServletResponse":
          return call -> api.response(HostCall.of(call));
        default:
          return call -> api.session(HostCall.of(call));
      }
    }
    if (type == OutputStream.class) {
      return call -> call.attached(Download.class);
    }
    if (type.getName().endsWith(".ws.rs.core.SecurityContext")) {
      return call -> new JaxRsSecurity(type, HostCall.of(call)).proxy;
    }
    if (type == Principal.class) {
      return call -> HostCall.of(call).principal();
    }
    boolean ofSpring = isSpring(type);
    for (Annotation annotation : annotations) {
      ofSpring |= isSpring(annotation.annotationType());
    }
    // A team's own @CurrentUser carries Spring's annotation.
    ofSpring |= SpringSecurityParameters.principalMark(annotations) != null;
    return ofSpring ? springSupplier(type, annotations) : null;
  }

  private static Function<Call, Object> springSupplier(Class<?> type, Annotation[] annotations) {
    Function<Call, Object> supplier = SpringSecurityParameters.supplierFor(type, annotations);
    return supplier != null || HostClasses.springServletPackage() == null
        ? supplier
        : MvcParameters.supplierFor(type, annotations);
  }

  private static boolean isSpring(Class<?> type) {
    return type.getName().startsWith("org.springframework.");
  }
}
