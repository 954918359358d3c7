package io.github.mcpgraft.hosts.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.ContextConfig;
import org.apache.catalina.startup.Tomcat;

/** Tomcat 7 to 11. */
public final class TomcatLauncher extends Launcher {
  private final Tomcat tomcat = new Tomcat();

  public static void main(String[] arguments) throws Exception {
    new TomcatLauncher().run();
  }

  @Override
  int start() throws Exception {
    Path base = Paths.get(System.getProperty("java.io.tmpdir"), "tomcat");
    // Where it unpacks a WAR.
    Files.createDirectories(base.resolve("webapps"));
    tomcat.setBaseDir(base.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setProperty("maxThreads", System.getProperty("threads", "200"));
    for (String name : new String[] {"alice", "bob"}) {
      tomcat.addUser(name, "sample-password");
      tomcat.addRole(name, "staff");
    }
    tomcat.addRole("alice", "admin");
    tomcat.getHost();
    tomcat.start();
    return tomcat.getConnector().getLocalPort();
  }

  @Override
  AutoCloseable deploy(String contextPath, String war) {
    ContextConfig config = new ContextConfig();
    config.setDefaultWebXml(tomcat.noDefaultWebXmlPath());
    StandardContext context = new StandardContext();
    context.setName(contextPath);
    context.setPath(contextPath);
    context.setDocBase(war);
    context.addLifecycleListener(config);
    Tomcat.addServlet(context, "default", "org.apache.catalina.servlets.DefaultServlet")
        .addMapping("/");
    tomcat.getHost().addChild(context);
    watch(context.getLoader().getClassLoader());
    return () -> tomcat.getHost().removeChild(context);
  }
}
