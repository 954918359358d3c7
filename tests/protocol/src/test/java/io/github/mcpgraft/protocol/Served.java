package io.github.mcpgraft.protocol;

import static io.github.mcpgraft.conformance.Quoted.json;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.RunningServer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A server, and a client of revision 2026-07-28 that can do everything. JSON has single quotes. */
final class Served extends RunningServer {
  static final String NO_ARGUMENTS = json("{'type':'object'}");

  Http http = client();

  Served(Function<ServerTransport, McpServer.Builder> builder) {
    super(builder.apply(new HttpServerTransport(0)).allowAnonymous());
  }

  static Served of(Object tools) {
    return new Served(transport -> McpServer.sync(transport).tools(tools));
  }

  HttpReply send(String method, String singleQuotedParams) {
    JsonObject params = Rpc.parse(json(singleQuotedParams));
    JsonObject meta = params.getObject("_meta", new JsonObject());
    meta.put("io.modelcontextprotocol/protocolVersion", "2026-07-28");
    meta.put(
        "io.modelcontextprotocol/clientCapabilities",
        Rpc.parse(
            json(
                "{'elicitation':{'form':{},'url':{}},'extensions':{'io.modelcontextprotocol/tasks':{}}}")));
    params.put("_meta", meta);
    String name =
        Stream.of("name", "uri", "taskId")
            .filter(params::has)
            .map(params::getString)
            .findFirst()
            .orElse(null);
    return http.header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", method)
        .header("Mcp-Name", name)
        .post(Rpc.request(1, method, JsonWriter.string(params)));
  }

  /** The result, or else the error. */
  JsonObject request(String method, String params) {
    JsonObject message = send(method, params).json();
    return message.getObject("result", message.getObject("error"));
  }

  JsonObject call(String tool) {
    return request("tools/call", "{'name':'" + tool + "'}");
  }

  /** Calls a tool again, with an answer to its first question. */
  JsonObject answer(String tool, JsonObject asked, String answer) {
    String state = asked.getString("requestState");
    return request(
        "tools/call",
        String.format(
            "{'name':'%s','requestState':'%s','inputResponses':{'question1':%s}}",
            tool, state, answer));
  }

  /** A parsed value as it would be written here. */
  static String written(Object value) {
    return JsonWriter.string(value).replace('"', '\'').replace("\\/", "/");
  }
}
