package bench;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.HttpServletStatelessServerTransport;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.util.List;
import java.util.Map;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** The official Java SDK: stateless in Tomcat, or on stdio, with no hand-off to another thread. */
public final class Main {
  private static final JsonMapper JSON = new JsonMapper();
  private static final TypeReference<List<Order>> ORDERS = new TypeReference<>() {};
  private static final List<Tool> TOOLS =
      List.of(
          tool("getOrder", "orderNo", "{\"type\":\"string\"}"),
          tool("listOrders", "count", "{\"type\":\"integer\"}"),
          tool(
              "importOrders",
              "orders",
              """
              {"type": "array", "items": {"type": "object", "properties": {
                "orderNo": {"type": "string"}, "status": {"type": "string"},
                "amount": {"type": "number"}, "receiverName": {"type": "string"},
                "receiverPhone": {"type": "string"}}}}
              """));

  public static void main(String[] args) throws Exception {
    HeapProbe.start();
    if (args[0].equals("stdio")) {
      var server = McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper()));
      TOOLS.forEach(tool -> server.toolCall(tool, (exchange, request) -> call(request)));
      server.immediateExecution(true).build();
    } else {
      var transport = HttpServletStatelessServerTransport.builder().build();
      var server = McpServer.sync(transport);
      TOOLS.forEach(tool -> server.toolCall(tool, (context, request) -> call(request)));
      server.immediateExecution(true).build();
      EmbeddedTomcat.serve(wrapper -> wrapper.setServlet(transport));
    }
  }

  private static Tool tool(String name, String parameter, String schema) {
    Map<String, Object> input =
        Map.of(
            "type",
            "object",
            "required",
            List.of(parameter),
            "properties",
            Map.of(parameter, JSON.readValue(schema, Map.class)));
    return Tool.builder(name, input).description(name).build();
  }

  private static CallToolResult call(CallToolRequest request) {
    Map<String, Object> arguments = request.arguments();
    String text =
        switch (request.name()) {
          case "getOrder" -> JSON.writeValueAsString(Orders.get((String) arguments.get("orderNo")));
          case "listOrders" -> JSON.writeValueAsString(Orders.list((int) arguments.get("count")));
          default -> Orders.sum(JSON.convertValue(arguments.get("orders"), ORDERS));
        };
    return CallToolResult.builder().addTextContent(text).build();
  }
}
