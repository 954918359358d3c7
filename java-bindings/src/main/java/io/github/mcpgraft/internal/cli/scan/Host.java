package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.Reflect;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How an application is deployed and guarded. */
final class Host {
  final boolean isWeb;
  final boolean isWar;
  final boolean spring;
  final boolean springSecurity;
  final boolean shiro;
  final boolean saToken;
  final boolean hasContainerLogin;

  /** What may guard a URL, by name. */
  final List<String> urlGuards = new ArrayList<>();

  /** The servlets' mappings, such as {@code /api/*} or {@code *.do}. */
  private final String mvcMapping;

  private String jaxRsMapping;

  Host(Application application) throws IOException {
    String webXml = application.webXml().replaceAll("(?s)<!--.*?-->", "");
    mvcMapping = mappingOf(webXml, "DispatcherServlet");
    jaxRsMapping = mappingOf(webXml, "jersey|resteasy|cxf|ws\\.rs");
    application.forEachOwn(
        type -> {
          String parents = Reflect.supertypes(type).toString();
          if (parents.matches(
                  ".*\\.(HandlerInterceptor|servlet\\.Filter|OncePerRequestFilter|ContainerRequestFilter).*")
              && type.getName()
                  .matches("(?i).*(auth|permi|login|secur|access|token|session|jwt).*")) {
            urlGuards.add(type.getName().replaceFirst(".*[.$]", ""));
          }
          String root = Shapes.marksOf(type).text("ApplicationPath.value");
          jaxRsMapping =
              root == null ? jaxRsMapping : ("/" + root + "/*").replaceAll("/[/*]*", "/") + "*";
        });
    isWar = application.isWar();
    isWeb =
        isWar
            || Stream.of("org/springframework/web/", "javax/servlet/", "jakarta/servlet/")
                .anyMatch(application::uses);
    spring = application.uses("org/springframework/");
    springSecurity =
        Stream.of("core/", "config/", "access/")
            .anyMatch(it -> application.uses("org/springframework/security/" + it));
    shiro = application.uses("org/apache/shiro/");
    saToken = application.uses("cn/dev33/satoken/");
    if (saToken) {
      urlGuards.add(0, "Sa-Token's URL rules");
    }
    if (springSecurity || shiro) {
      urlGuards.add(0, (shiro ? "Shiro" : "Spring Security") + "'s URL rules");
    }
    hasContainerLogin = webXml.contains("<security-constraint");
    if (hasContainerLogin) {
      urlGuards.add(0, "web.xml's security constraints");
    }
  }

  private static String mappingOf(String webXml, String servletClass) {
    Matcher servlet = Pattern.compile("(?s)<servlet>.*?</servlet>").matcher(webXml);
    while (servlet.find()) {
      Matcher name = Pattern.compile("<servlet-name>\\s*(.*?)\\s*<").matcher(servlet.group());
      if (Pattern.compile(servletClass).matcher(servlet.group()).find() && name.find()) {
        String mapped =
            Pattern.quote(name.group(1)) + "\\s*</servlet-name>\\s*<url-pattern>\\s*(\\S*?)\\s*<";
        Matcher mapping = Pattern.compile(mapped).matcher(webXml);
        return mapping.find() ? mapping.group(1) : "/";
      }
    }
    return "/";
  }

  /** A handler's path with its servlet's part. */
  String pathOf(String path, boolean isJaxRs) {
    String mapping = isJaxRs ? jaxRsMapping : mvcMapping;
    if (mapping.startsWith("*.")) {
      return path.endsWith(mapping.substring(1)) ? path : path + mapping.substring(1);
    }
    return mapping.endsWith("/*") ? mapping.substring(0, mapping.length() - 2) + path : path;
  }
}
