package bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.function.Consumer;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** A web application that knows nothing of MCP. Its one page lists orders. */
public final class Shop extends HttpServlet {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static void main(String[] args) throws LifecycleException {
    serve(context -> {});
  }

  static void serve(Consumer<Context> addMore) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(Integer.getInteger("port"));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "shop", new Shop()).addMapping("/");
    addMore.accept(context);
    tomcat.start();
    tomcat.getServer().await();
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("application/json");
    int count = Integer.parseInt(request.getParameter("count"));
    JSON.writeValue(response.getOutputStream(), Orders.list(count));
  }
}
