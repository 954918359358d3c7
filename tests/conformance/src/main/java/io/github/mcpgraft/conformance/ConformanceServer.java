package io.github.mcpgraft.conformance;

import io.github.mcpgraft.Catalogue;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.Tool;
import java.util.Collections;

/** What the official conformance suite expects to find, on the own listener. */
public final class ConformanceServer {
  private static final String OPEN_SCHEMA = "{\"type\":\"object\",\"properties\":{}}";
  private static final String RICH_SCHEMA =
      Quoted.json(
          "{'$schema':'https://json-schema.org/draft/2020-12/schema','type':'object',"
              + "'$defs':{'address':{'$anchor':'addressDef','type':'object',"
              + "'properties':{'street':{'type':'string'},'city':{'type':'string'}}}},"
              + "'properties':{'name':{'type':'string'},'address':{'$ref':'#/$defs/address'},"
              + "'contactMethod':{'type':'string','enum':['phone','email']},"
              + "'phone':{'type':'string'},'email':{'type':'string'}},"
              + "'allOf':[{'anyOf':[{'required':['phone']},{'required':['email']}]}],"
              + "'if':{'properties':{'contactMethod':{'const':'phone'}},'required':['contactMethod']},"
              + "'then':{'required':['phone']},'else':{'required':['email']},"
              + "'additionalProperties':false}");

  private volatile Catalogue catalogue;

  private ConformanceServer() {}

  /** Serves on the port given. The system property {@code sharedStore} may name a store. */
  public static void main(String[] arguments) {
    McpServer server = register(new HttpServerTransport(Integer.parseInt(arguments[0])));
    server.start();
    announce(server.port());
  }

  static void announce(int port) {
    System.out.println("Serving http://127.0.0.1:" + port + "/mcp");
  }

  static McpServer register(ServerTransport transport) {
    ConformanceServer changes = new ConformanceServer();
    McpServer.Builder builder =
        McpServer.sync(transport)
            .allowAnonymous()
            .serverInfo("mcp-graft-conformance", "1.0.0")
            .tools(new PlainTools(), new AskingTools(), new TaskTools(), changes)
            .resources(new Offers())
            .tool(
                "json_schema_2020_12_tool",
                RICH_SCHEMA,
                (given, context) -> given,
                t -> t.description("Echoes a contact").readOnly())
            .configure("test_region", t -> t.mirror("region", "Region"))
            .configure("failing_job", t -> t.taskRequired())
            .configurePrompt(
                "test_prompt_with_arguments",
                p ->
                    p.completer(
                        "arg1", (typed, filled, context) -> Collections.singleton(typed + "!")));
    String sharedStore = System.getProperty("sharedStore");
    if (sharedStore != null) {
      builder.sharedStore(sharedStore);
    }
    McpServer server = builder.register();
    changes.catalogue = server.catalogue();
    return server;
  }

  /** Changes the list of tools, and changes it back, so that replicas stay alike. */
  @Tool(name = "test_trigger_tool_change", description = "Adds and removes a tool")
  public synchronized void changeTools() {
    catalogue.addTool("passing", OPEN_SCHEMA, (given, context) -> "", t -> t.description("Brief"));
    catalogue.removeTool("passing");
  }

  /** The same for prompts. */
  @Tool(name = "test_trigger_prompt_change", description = "Adds and removes a prompt")
  public synchronized void changePrompts() {
    catalogue.addPrompt("passing", (given, context) -> "", p -> p.description("Brief"));
    catalogue.removePrompt("passing");
  }
}
