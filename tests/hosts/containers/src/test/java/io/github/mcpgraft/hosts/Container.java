package io.github.mcpgraft.hosts;

import io.github.mcpgraft.hosts.launch.Launcher;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** A real container in a JVM of its own, which sees our jar only inside its WARs. */
final class Container implements AutoCloseable {
  enum Kind {
    JETTY_6("Jetty6", onClassPath("mortbay")),
    JETTY_9("Jetty9", onClassPath("eclipse.jetty|ow2.asm|javax.(servlet|annotation)")),
    TOMCAT_7("Tomcat", copied("tomcat7")),
    TOMCAT_9("Tomcat", onClassPath("apache.tomcat")),
    TOMCAT_11("Tomcat", copied("tomcat11"));

    private final String launcher;
    private final String jars;

    Kind(String launcher, String jars) {
      this.launcher = launcher;
      this.jars = jars;
    }

    private static String onClassPath(String regex) {
      Stream<String> entries =
          Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator));
      return String.join(
          File.pathSeparator,
          entries.filter(jar -> jar.matches(".*(" + regex + ").*\\.jar")).toArray(String[]::new));
    }

    private static String copied(String folder) {
      return new File("target/" + folder).getAbsolutePath() + File.separator + "*";
    }
  }

  static final String KEY = "sample-key-for-the-shop";

  /** Tomcat needs these to look for leaks. Its scripts pass them so, and JDK 8 ignores them. */
  private static final String CATALINA_OPENS =
      "--add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.io=ALL-UNNAMED"
          + " --add-opens=java.base/java.util=ALL-UNNAMED"
          + " --add-opens=java.base/java.util.concurrent=ALL-UNNAMED"
          + " --add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED";

  final Child child;
  final int port;
  final Path temp;

  private final Kind kind;
  private final Path folder;
  private int commands;

  Container(Kind kind, Path folder, String... options) throws IOException {
    this.kind = kind;
    this.folder = folder;
    temp = Files.createDirectories(folder.resolve("temp"));
    Path launchers = folder.resolve("launchers");
    War.copyPackage(Launcher.class, launchers, false);
    Jvm jvm =
        Jvm.main(Launcher.class.getPackage().getName() + "." + kind.launcher + "Launcher")
            .classPath(launchers, kind.jars)
            .options("-Djava.io.tmpdir=" + temp, "-XX:SoftRefLRUPolicyMSPerMB=0")
            .options(options)
            .env("MCP_KEY", KEY);
    if ("Tomcat".equals(kind.launcher)) {
      jvm.env("JDK_JAVA_OPTIONS", CATALINA_OPENS);
    }
    child = (kind == Kind.TOMCAT_11 ? jvm.modernJdk() : jvm).start();
    port = Integer.parseInt(child.awaitOutput("listening on (\\d+)\n"));
  }

  /** Builds and deploys a WAR, and tells whether it started. */
  boolean deploy(String contextPath, War war) throws IOException {
    return deploy(contextPath, war.build(folder.resolve(contextPath.substring(1)), kind));
  }

  boolean deploy(String contextPath, Path war) {
    return ask("deploy " + contextPath + " " + war).equals("done");
  }

  String ask(String command) {
    int number = ++commands;
    return child.send(number + " " + command).awaitOutput("answer " + number + ": (\\w+)\n");
  }

  /** A client that has no key. */
  Http at(String path) {
    return Http.mcp(port).at(path);
  }

  @Override
  public void close() {
    child.close();
  }
}
