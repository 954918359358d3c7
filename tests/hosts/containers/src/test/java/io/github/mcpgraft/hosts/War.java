package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.hosts.war.ShopTools;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** An exploded WAR: the classes of the {@code war} package, the packaged jar and a web.xml. */
final class War {
  private static final String ASYNC = "<async-supported>true</async-supported>";
  private static final Remapper TO_JAKARTA =
      new Remapper() {
        @Override
        public String map(String name) {
          return name.replace("javax/servlet", "jakarta/servlet")
              .replace("mcpgraft/servlet/", "mcpgraft/servlet/jakarta/");
        }
      };

  private final StringBuilder xml = new StringBuilder();

  War parameter(String name, String value) {
    return add(
        "<context-param><param-name>%s</param-name><param-value>%s</param-value></context-param>",
        name, value);
  }

  War servlet(Class<?> type, String mapping) {
    return add(
        "<servlet><servlet-name>%1$s</servlet-name><servlet-class>%1$s</servlet-class>"
            + "<load-on-startup>1</load-on-startup>%3$s</servlet><servlet-mapping>"
            + "<servlet-name>%1$s</servlet-name><url-pattern>%2$s</url-pattern></servlet-mapping>",
        type.getName(), mapping, ASYNC);
  }

  /** A filter on every path that, like most old ones, does not declare async support. */
  War filter(Class<?> type) {
    return add(
        "<filter><filter-name>%1$s</filter-name><filter-class>%1$s</filter-class></filter>"
            + "<filter-mapping><filter-name>%1$s</filter-name><url-pattern>/*</url-pattern>"
            + "</filter-mapping>",
        type.getName());
  }

  /** Has the container ask for a password and this role, under a path. */
  War guarded(String pattern, String role) {
    return add(
        "<security-constraint><web-resource-collection><web-resource-name>%2$s</web-resource-name>"
            + "<url-pattern>%1$s</url-pattern></web-resource-collection><auth-constraint>"
            + "<role-name>%2$s</role-name></auth-constraint></security-constraint>",
        pattern, role);
  }

  War basicLogin() {
    return add("<login-config><auth-method>BASIC</auth-method></login-config>");
  }

  private War add(String format, Object... values) {
    xml.append(String.format(format, values));
    return this;
  }

  Path build(Path root, Container.Kind kind) throws IOException {
    Path lib = Files.createDirectories(root.resolve("WEB-INF/lib"));
    Files.copy(Outside.jar(), lib.resolve("mcp-graft.jar"));
    copyPackage(ShopTools.class, lib.resolveSibling("classes"), kind == Container.Kind.TOMCAT_11);
    boolean old = kind == Container.Kind.JETTY_6;
    String descriptor =
        String.format(
            "<web-app xmlns='http://java.sun.com/xml/ns/javaee' version='%s'>%s</web-app>",
            old ? "2.5" : "3.0", old ? xml.toString().replace(ASYNC, "") : xml);
    Files.write(lib.resolveSibling("web.xml"), descriptor.getBytes(UTF_8));
    Files.write(root.resolve("page.txt"), "the host's page".getBytes(UTF_8));
    return root;
  }

  static void copyPackage(Class<?> member, Path classes, boolean jakarta) throws IOException {
    String folder = member.getPackage().getName().replace('.', '/');
    Path target = Files.createDirectories(classes.resolve(folder));
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Paths.get(Jvm.locationOf(member), folder))) {
      for (Path file : files) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(Files.readAllBytes(file))
            .accept(jakarta ? new ClassRemapper(writer, TO_JAKARTA) : writer, 0);
        Files.write(target.resolve(file.getFileName()), writer.toByteArray());
      }
    }
  }
}
