package io.github.mcpgraft.internal.cli.scan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** How an application is deployed and guarded. */
final class Host {
  /** Descriptors from before Servlet 3.0, and complete ones, turn annotations off. */
  private static final Pattern NO_ANNOTATIONS =
      Pattern.compile(
          "<!DOCTYPE\\s+web-app|<web-app[^>]*(version\\s*=\\s*.2\\.|metadata-complete\\s*=\\s*.true)");

  /** Where the entry class is mounted. */
  enum Mount {
    BOOT,
    WAR,
    OWN_PORT
  }

  final Mount mount;
  final boolean spring;
  final boolean springSecurity;
  final boolean shiro;
  final boolean jakarta;
  private final boolean readsServletAnnotations;

  /** A package that the application's component scan covers. */
  final String basePackage;

  /** What may guard a URL, by name. */
  final List<String> urlGuards = new ArrayList<>();

  Host(Application application) throws IOException {
    String bootClass = null;
    String common = null;
    List<Class<?>> classes = new ArrayList<>();
    application.forEachOwn(classes::add);
    for (Class<?> type : classes) {
      String name = type.getName();
      if (bootClass == null
          && Shapes.marksOf(type)
              .has("SpringBootApplication", "SpringCloudApplication", "EnableAutoConfiguration")) {
        bootClass = name;
      }
      common = common == null ? packageOf(name) : common;
      while (!common.isEmpty() && !name.startsWith(common + ".")) {
        common = packageOf(common);
      }
      String parents = type.getSuperclass() + " " + Arrays.toString(type.getInterfaces());
      if (parents.matches(".*\\.(HandlerInterceptor|servlet\\.Filter|OncePerRequestFilter).*")
          && name.matches("(?i).*(auth|permi|login|secur|access).*")) {
        urlGuards.add(name.replaceFirst(".*[.$]", ""));
      }
    }
    boolean web =
        application.isWar()
            || application.uses("org/springframework/web/")
            || application.uses("javax/servlet/")
            || application.uses("jakarta/servlet/");
    mount = bootClass != null ? Mount.BOOT : web ? Mount.WAR : Mount.OWN_PORT;
    basePackage = bootClass != null ? packageOf(bootClass) : common == null ? "" : common;
    spring = application.uses("org/springframework/");
    springSecurity =
        application.uses("org/springframework/security/core/")
            || application.uses("org/springframework/security/config/")
            || application.uses("org/springframework/security/access/");
    shiro = application.uses("org/apache/shiro/");
    String webXml = application.webXml();
    jakarta =
        application.uses("jakarta/servlet/")
            || application.uses("org/springframework/aot/")
            || webXml.contains("jakarta.ee");
    readsServletAnnotations = !NO_ANNOTATIONS.matcher(webXml).find();
    if (springSecurity || shiro) {
      urlGuards.add(0, (shiro ? "Shiro" : "Spring Security") + "'s URL rules");
    }
    if (webXml.contains("<security-constraint")) {
      urlGuards.add(0, "web.xml's security constraints");
    }
  }

  /** Only the descriptor can put a filter ahead of the application's own. */
  boolean needsWebXml() {
    return mount == Mount.WAR && (!readsServletAnnotations || springSecurity || shiro);
  }

  private static String packageOf(String name) {
    return name.substring(0, Math.max(name.lastIndexOf('.'), 0));
  }
}
