package io.github.mcpgraft.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The jar needs no library of the host's, and replaces none. */
class HostLibrariesTest {
  public static class Host {
    public static void main(String[] args) {
      McpServer.sync(new StdioServerTransport()).tools(new Host()).register().start();
    }

    @Tool(description = "Greet", readOnly = true)
    public Map<String, String> hello(String name) {
      return Collections.singletonMap("greeting", "Hello, " + name);
    }

    @Tool(description = "The versions of the host's own Jackson", readOnly = true)
    public String jackson() {
      ObjectMapper mapper = new ObjectMapper();
      return mapper.version() + " " + mapper.getFactory().version();
    }
  }

  @Test
  void servesWithNothingElseOnTheClassPath() {
    Jvm host = Jvm.main(Host.class).classPath(Outside.jar(), Jvm.locationOf(Host.class));
    assertThat(call(host, "hello", "{\"name\":\"世界\"}")).isEqualTo("{\"greeting\":\"Hello, 世界\"}");
  }

  @Test
  void servesBesideAnOldJacksonWhicheverComesFirst() {
    String suite = System.getProperty("java.class.path");
    String others = suite.replace(Outside.jar().toString(), "absent.jar");
    assertThat(others).isNotEqualTo(suite);
    for (Object[] classPath : new Object[][] {{Outside.jar(), others}, {others, Outside.jar()}}) {
      Jvm host = Jvm.main(Host.class).classPath(classPath);
      assertThat(call(host, "hello", "{\"name\":\"a\"}")).isEqualTo("{\"greeting\":\"Hello, a\"}");
      assertThat(call(host, "jackson", "{}")).isEqualTo("2.2.3 2.2.3");
    }
  }

  private static String call(Jvm host, String tool, String arguments) {
    return Rpc.text(Rpc.parse(host.start().send(Rpc.call(1, tool, arguments)).finish()));
  }
}
