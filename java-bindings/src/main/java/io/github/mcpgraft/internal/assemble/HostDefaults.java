package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.internal.host.identity.SecurityFramework;
import io.github.mcpgraft.internal.host.web.RequestContextHook;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** The hooks that a host gets without asking, each only where it has the library concerned. */
final class HostDefaults {
  /** How PageHelper 5 and 6, and PageHelper 4, forget a thread's page. */
  private static final String[][] PAGE_CLEARERS = {
    {"com.github.pagehelper.page.PageMethod", "clearPage"},
    {"com.github.pagehelper.SqlUtil", "clearLocalPage"}
  };

  private HostDefaults() {}

  /** The hooks, outermost first. */
  static List<AroundCall> hooks(List<SecurityFramework> frameworks) {
    List<AroundCall> hooks = new ArrayList<>();
    Method clearPage = pageClearer();
    if (clearPage != null) {
      hooks.add(withoutPage(clearPage));
    }
    for (SecurityFramework framework : frameworks) {
      if (framework.isLinked() && !framework.sharesOneUser()) {
        hooks.add(framework.fence());
      }
    }
    String servletPackage = HostClasses.springServletPackage();
    if (servletPackage != null) {
      hooks.add(new RequestContextHook(servletPackage));
    }
    return hooks;
  }

  private static Method pageClearer() {
    for (String[] clearer : PAGE_CLEARERS) {
      Class<?> type = HostClasses.find(clearer[0]);
      Method method = type == null ? null : Reflect.method(type, clearer[1]);
      if (method != null) {
        return method;
      }
    }
    return null;
  }

  /** A page that no query has consumed cuts short the thread's next one, ours or the host's. */
  private static AroundCall withoutPage(Method clearPage) {
    return invocation -> {
      Reflect.invoke(clearPage, null);
      try {
        invocation.proceed();
      } finally {
        Reflect.invoke(clearPage, null);
      }
    };
  }
}
