package io.github.mcpgraft.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import javax.servlet.Servlet;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;

/** Tomcat on a loopback port, with one servlet that may use asynchronous requests. */
public final class EmbeddedTomcat implements AutoCloseable {
  private final Tomcat tomcat = new Tomcat();
  private final Path base = Files.createTempDirectory("tomcat");

  /** Starts it. {@code more} may add to the application first. */
  public EmbeddedTomcat(
      int port, String contextPath, String mapping, Servlet servlet, Consumer<Context> more)
      throws IOException, LifecycleException {
    tomcat.setBaseDir(base.toString());
    tomcat.setSilent(true);
    tomcat.setPort(port);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext(contextPath, base.toString());
    Wrapper wrapper = Tomcat.addServlet(context, "mcp", servlet);
    wrapper.setAsyncSupported(true);
    wrapper.setLoadOnStartup(1);
    wrapper.addMapping(mapping);
    more.accept(context);
    tomcat.start();
  }

  /** The port. */
  public int port() {
    return tomcat.getConnector().getLocalPort();
  }

  @Override
  public void close() {
    try {
      tomcat.stop();
      tomcat.destroy();
    } catch (LifecycleException failure) {
      throw new IllegalStateException(failure);
    } finally {
      ExpandWar.delete(base.toFile());
    }
  }
}
