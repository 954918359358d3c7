package io.github.mcpgraft.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.StringReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

@EnabledForJreRange(maxVersion = 15)
class ThreadLocalsTest {
  private final OldCode old = new OldCode();

  /** Counts on an interceptor to clear what it keeps. */
  public static class OldCode {
    final ThreadLocal<String> user = new InheritableThreadLocal<>();
    final ThreadLocal<String> dataSource = new ThreadLocal<>();
    final ThreadLocal<AutoCloseable> connection = new ThreadLocal<>();

    @Tool(description = "-", readOnly = true)
    public String currentUser(McpContext context) {
      if (user.get() == null) {
        user.set(context.caller().name());
      }
      return user.get();
    }

    @Tool(description = "-", readOnly = true)
    public String switchAndFail() {
      connection.set(new StringReader(""));
      dataSource.set("archive");
      throw new IllegalArgumentException("Failed midway");
    }
  }

  @Test
  void aUserThatOneCallCachesNeverReachesTheNextCaller() {
    String[] names = {"alice", "bob"};
    McpServer.Builder builder = McpServer.sync(new HttpServerTransport(0)).tools(old);
    for (String name : names) {
      builder.apiKey(name, "a-sample-key-for-" + name);
    }
    try (McpServer server = builder.register()) {
      server.start();
      for (int i = 0; i < 40; i++) {
        String name = names[i % 2];
        Http client = Http.mcp(server.port()).header("X-API-Key", "a-sample-key-for-" + name);
        assertThat(client.call("currentUser", "{}").text()).isEqualTo(name);
      }
    }
  }

  @Test
  void aLentThreadGetsItsOwnValuesBackAndKeepsWhatNeedsClosing() {
    InProcessClient client = new InProcessClient();
    try (McpServer server = McpServer.sync(client).allowAnonymous().tools(old).register()) {
      server.start();
      old.dataSource.set("main");
      assertThat(client.call("switchAndFail", "{}").text()).isEqualTo("Failed midway");
      assertThat(old.dataSource.get()).isEqualTo("main");
      assertThat(old.connection.get()).isNotNull();
    }
  }
}
