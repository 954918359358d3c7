package io.github.mcpgraft.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.testing.InProcessClient;
import org.junit.jupiter.api.Test;

class HooksTest {
  private static final AroundCall RETRY =
      call -> {
        try {
          call.proceed();
        } catch (RuntimeException failure) {
          call.proceed();
        }
      };

  private static InProcessClient.Result echoThrough(AroundCall outer, AroundCall inner) {
    InProcessClient client = new InProcessClient();
    McpServer.Builder builder = McpServer.sync(client).allowAnonymous().tools(new SampleTools());
    try (McpServer server = builder.aroundCall(outer).aroundCall(inner).register()) {
      server.start();
      return client.call("echo", "{\"text\":\"ran\"}");
    }
  }

  @Test
  void aHookThatRetriesCannotSkipTheHookThatRefused() {
    InProcessClient.Result result =
        echoThrough(
            RETRY,
            call -> {
              throw new ToolException("Not allowed.");
            });
    assertThat(result.isError()).isTrue();
    assertThat(result.text()).isEqualTo("Not allowed.");
  }

  @Test
  void aHookThatNeverProceedsFailsTheCall() {
    InProcessClient.Result result = echoThrough(AroundCall.Invocation::proceed, call -> {});
    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("did not let the call proceed");
  }
}
