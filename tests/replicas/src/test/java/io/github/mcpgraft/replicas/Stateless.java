package io.github.mcpgraft.replicas;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;

/** Requests of revision 2026-07-28, from a client that can ask its user and run tasks. */
final class Stateless {
  private static final String META =
      "{'io.modelcontextprotocol/protocolVersion':'2026-07-28',"
          + "'io.modelcontextprotocol/clientCapabilities':"
          + "{'elicitation':{'form':{}},'extensions':{'io.modelcontextprotocol/tasks':{}}}}";

  private Stateless() {}

  static JsonObject json(String singleQuoted) {
    return Rpc.parse(singleQuoted.replace('\'', '"'));
  }

  /** The whole reply. */
  static JsonObject send(Http server, String method, JsonObject params) {
    params.put("_meta", json(META));
    return server
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", method)
        .header("Mcp-Name", params.getString("name", params.getString("taskId")))
        .post(Rpc.request(1, method, JsonWriter.string(params)))
        .json();
  }

  /** Makes a call that asks a question, and returns the parameters that repeat it with a yes. */
  static JsonObject sayYes(Http server, String call) {
    JsonObject asked = send(server, "tools/call", json(call)).getObject("result");
    String key = asked.getObject("inputRequests").keySet().iterator().next();
    JsonObject form = asked.getObject("inputRequests").getObject(key).getObject("params");
    JsonObject content = new JsonObject();
    form.getObject("requestedSchema")
        .getObject("properties")
        .keySet()
        .forEach(name -> content.put(name, true));
    JsonObject yes =
        JsonObject.builder().value("action", "accept").value("content", content).done();
    JsonObject again = json(call);
    again.put("requestState", asked.getString("requestState"));
    again.put("inputResponses", JsonObject.builder().value(key, yes).done());
    return again;
  }
}
