package bench;

import java.util.List;
import java.util.Map;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** The tools that both of the SDK's servers offer. */
final class Tools {
  private static final JsonMapper JSON = new JsonMapper();
  private static final TypeReference<List<Order>> ORDERS = new TypeReference<>() {};

  /** Each tool's input schema, by its name. */
  static final Map<String, Map<String, Object>> SCHEMAS =
      Map.of(
          "getOrder",
          schema("orderNo", "{\"type\":\"string\"}"),
          "listOrders",
          schema("count", "{\"type\":\"integer\"}"),
          "importOrders",
          schema(
              "orders",
              """
              {"type": "array", "items": {"type": "object", "properties": {
                "orderNo": {"type": "string"}, "status": {"type": "string"},
                "amount": {"type": "number"}, "receiverName": {"type": "string"},
                "receiverPhone": {"type": "string"}}}}
              """));

  private Tools() {}

  private static Map<String, Object> schema(String parameter, String schema) {
    return Map.of(
        "type",
        "object",
        "required",
        List.of(parameter),
        "properties",
        Map.of(parameter, JSON.readValue(schema, Map.class)));
  }

  static String call(String tool, Map<String, Object> arguments) {
    return switch (tool) {
      case "getOrder" -> JSON.writeValueAsString(Orders.get((String) arguments.get("orderNo")));
      case "listOrders" -> JSON.writeValueAsString(Orders.list((int) arguments.get("count")));
      default -> Orders.sum(JSON.convertValue(arguments.get("orders"), ORDERS));
    };
  }
}
