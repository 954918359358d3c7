package bench;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** What a hand-written servlet costs: Jackson, and no schema, checks or authentication. */
public final class Main extends HttpServlet {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static class Request {
    public String jsonrpc;
    public long id;
    public String method;
    public Params params;
  }

  public static class Params {
    public String name;
    public Arguments arguments;
  }

  public static class Arguments {
    public String orderNo;
    public int count;
    public List<Order> orders;
  }

  public static void main(String[] args) throws Exception {
    HeapProbe.start();
    EmbeddedTomcat.serve(wrapper -> wrapper.setServlet(new Main()));
  }

  @Override
  protected void doPost(HttpServletRequest http, HttpServletResponse response) throws IOException {
    Request request = JSON.readValue(http.getInputStream(), Request.class);
    byte[] text = call(request.params.name, request.params.arguments);
    ByteArrayOutputStream body = new ByteArrayOutputStream(text.length * 5 / 4 + 128);
    try (JsonGenerator out = JSON.createGenerator(body)) {
      out.writeRaw("{\"jsonrpc\":\"2.0\",\"id\":" + request.id);
      out.writeRaw(",\"result\":{\"content\":[{\"type\":\"text\",\"text\":");
      out.writeUTF8String(text, 0, text.length);
      out.writeRaw("}]}}");
    }
    response.setContentType("application/json");
    response.setContentLength(body.size());
    body.writeTo(response.getOutputStream());
  }

  private static byte[] call(String tool, Arguments arguments) throws IOException {
    switch (tool) {
      case "getOrder":
        return JSON.writeValueAsBytes(Orders.get(arguments.orderNo));
      case "listOrders":
        return JSON.writeValueAsBytes(Orders.list(arguments.count));
      default:
        return Orders.sum(arguments.orders).getBytes("UTF-8");
    }
  }
}
