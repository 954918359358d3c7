package hello;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.Tool;

/** The least that a user can write. */
public class Hello {
  public static void main(String[] args) {
    McpServer.sync(new StdioServerTransport()).tools(new Hello()).register().start();
  }

  @Tool(description = "Greet someone", readOnly = true)
  public String hello(String name) {
    return "Hello, " + name;
  }
}
