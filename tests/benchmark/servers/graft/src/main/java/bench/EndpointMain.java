package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.servlet.ServletServerTransport;
import java.io.IOException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** A tool that is an endpoint of the same Tomcat, whose servlet gives one reply to everything. */
public final class EndpointMain extends HttpServlet {
  private static final byte[] ORDER =
      ("{\"orderNo\":\"20250115001\",\"status\":\"SHIPPED\",\"amount\":199.90,"
              + "\"receiverName\":\"Sample\",\"receiverPhone\":\"13800000000\"}")
          .getBytes(UTF_8);

  public static void main(String[] args) throws Exception {
    HeapProbe.start();
    ServletServerTransport mcp = new ServletServerTransport();
    McpServer.sync(mcp)
        .endpoint(
            "getOrder", "GET /orders/{orderNo}", t -> t.description("Look up one order").readOnly())
        .rateLimit(10_000_000)
        .allowAnonymous()
        .register()
        .start();
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(Integer.getInteger("port"));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "mcp", mcp).addMapping("/mcp/*");
    Tomcat.addServlet(context, "orders", new EndpointMain()).addMapping("/orders/*");
    tomcat.start();
    tomcat.getServer().await();
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("application/json");
    response.setContentLength(ORDER.length);
    response.getOutputStream().write(ORDER);
  }
}
