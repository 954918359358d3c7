package bench;

import java.util.function.Consumer;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Wrapper;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** One set-up for every servlet. It names no servlet type, so it fits Tomcat 9 and 11. */
final class EmbeddedTomcat {
  private EmbeddedTomcat() {}

  static void serve(Consumer<Wrapper> setServlet) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(Integer.getInteger("port"));
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", "127.0.0.1");
    connector.setProperty("maxKeepAliveRequests", "-1");
    Context context = tomcat.addContext("", null);
    Wrapper wrapper = context.createWrapper();
    wrapper.setName("mcp");
    wrapper.setAsyncSupported(true);
    wrapper.setLoadOnStartup(1);
    setServlet.accept(wrapper);
    context.addChild(wrapper);
    wrapper.addMapping("/mcp/*");
    tomcat.start();
    tomcat.getServer().await();
  }
}
