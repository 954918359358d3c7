package io.github.mcpgraft.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * For a test to extend: one server at a time, what it logs, and short ways to call it. JSON is
 * written with single quotes.
 */
public abstract class InProcessFixture {
  private static final Logger LOG = Logger.getLogger("mcpgraft");

  protected final List<LogRecord> log = new CopyOnWriteArrayList<>();
  protected InProcessClient client;

  private McpServer server;
  private final Handler recorder =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          log.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  @BeforeEach
  void recordLog() {
    LOG.setUseParentHandlers(false);
    LOG.setLevel(Level.INFO);
    LOG.addHandler(recorder);
  }

  @AfterEach
  protected void stop() {
    closeServer();
    LOG.removeHandler(recorder);
  }

  private void closeServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  protected void serve(Consumer<McpServer.Builder> settings) {
    closeServer();
    client = new InProcessClient();
    McpServer.Builder builder =
        McpServer.sync(client).allowAnonymous().allowWrites("anonymous").rateLimit(1_000_000);
    settings.accept(builder);
    server = RunningServer.start(builder);
  }

  /** Serves one method as the tool "it". It is read-only unless the settings say otherwise. */
  protected void serve(Object target, String method, Consumer<ToolBuilder> settings) {
    serve(b -> b.tool("it", target, method, t -> settings.accept(t.readOnly())));
  }

  /** Serves a tool "it" that returns this value, with nothing known of its type. */
  protected void serveValue(Object value, Consumer<McpServer.Builder> settings) {
    serve(
        b ->
            settings.accept(
                b.tool("it", "{\"type\":\"object\"}", (arguments, context) -> value, t -> {})));
  }

  protected String rendered(Object value) {
    serveValue(value, b -> {});
    return call("it", "{}");
  }

  protected String problems(Consumer<McpServer.Builder> settings) {
    IllegalStateException refusal =
        catchThrowableOfType(IllegalStateException.class, () -> serve(settings));
    assertThat(refusal).as("a refusal to register").isNotNull();
    return refusal.getMessage();
  }

  /** The text of a call that succeeds, with single quotes for double ones. */
  protected String call(String tool, String arguments) {
    InProcessClient.Result result = client.call(tool, arguments.replace('\'', '"'));
    assertThat(result.isError()).as("%s", result).isFalse();
    return result.text().replace('"', '\'');
  }

  /** The text of a call that fails. */
  protected String failure(String tool, String arguments) {
    InProcessClient.Result result = client.call(tool, arguments.replace('\'', '"'));
    assertThat(result.isError()).as("%s", result).isTrue();
    return result.text();
  }

  /** The text of any call, after "failed: " if it is an error. */
  protected String outcome(String tool, String arguments) {
    InProcessClient.Result result = client.call(tool, arguments.replace('\'', '"'));
    return (result.isError() ? "failed: " : "") + result.text().replace('"', '\'');
  }
}
