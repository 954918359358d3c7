package io.github.mcpgraft.support;

import javax.servlet.Servlet;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Sets up the suite's own Tomcat. */
public final class LocalTomcat {
  private LocalTomcat() {}

  /** One that will listen on a free loopback port, and keep its files in this folder. */
  public static Tomcat in(Object folder) {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(folder.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    return tomcat;
  }

  /** Maps a transport to {@code /mcp/*}. */
  public static void mount(Context application, Servlet mcp) {
    Tomcat.addServlet(application, "mcp", mcp).setAsyncSupported(true);
    application.addServletMappingDecoded("/mcp/*", "mcp");
  }
}
