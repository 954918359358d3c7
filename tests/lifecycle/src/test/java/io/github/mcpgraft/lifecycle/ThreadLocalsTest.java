package io.github.mcpgraft.lifecycle;

import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.Serializable;
import java.io.StringReader;
import java.text.SimpleDateFormat;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@EnabledForJreRange(maxVersion = 15)
class ThreadLocalsTest {
  private final OldCode old = new OldCode();

  /** Counts on an interceptor to clear what it keeps. */
  public static class OldCode {
    final ThreadLocal<String> user = new InheritableThreadLocal<>();
    final ThreadLocal<Object> context = new ThreadLocal<>();
    Object toLeave;

    @Tool(description = "-", readOnly = true)
    public String currentUser(McpContext context) {
      if (user.get() == null) {
        user.set(context.caller().name());
      }
      return user.get();
    }

    @Tool(description = "-", readOnly = true)
    public String leaveAndFail() {
      context.set(toLeave);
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

  /** A bean as old code keeps it in a session. */
  static class User implements Serializable {
    private static final long serialVersionUID = 1L;
  }

  static Stream<Arguments> leftovers() {
    Object connection = new StringReader("");
    return Stream.of(
        arguments(null, "archive", false),
        arguments("main", "archive", false),
        arguments(null, new User(), false),
        arguments(null, singletonMap("user", singletonList(new User())), false),
        arguments(null, connection, true),
        arguments(null, singletonMap("session", connection), true),
        arguments(null, new Object(), true),
        arguments(null, new SimpleDateFormat(), true),
        arguments(singletonMap("a", "old"), singletonMap("a", "new"), true));
  }

  @ParameterizedTest
  @MethodSource("leftovers")
  void onlyDataIsTakenBackFromALentThread(Object before, Object left, boolean stays) {
    assertThat(afterACall(before, left, builder -> {})).isSameAs(stays ? left : before);
  }

  @Test
  void aTeamCanKeepWhatItsFiltersRead() {
    assertThat(afterACall(null, "archive", McpServer.Builder::keepThreadLocals))
        .isEqualTo("archive");
  }

  private Object afterACall(Object before, Object left, Consumer<McpServer.Builder> settings) {
    InProcessClient client = new InProcessClient();
    McpServer.Builder builder = McpServer.sync(client).allowAnonymous().tools(old);
    settings.accept(builder);
    try (McpServer server = builder.register()) {
      server.start();
      old.context.set(before);
      old.toLeave = left;
      assertThat(client.call("leaveAndFail", "{}").text()).isEqualTo("Failed midway");
      return old.context.get();
    }
  }
}
