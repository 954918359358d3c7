package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.error.ErrorMvcAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** A client that hangs up is none of the application's business. */
class DisconnectTest {
  @EnableMcp
  @ImportAutoConfiguration(ErrorMvcAutoConfiguration.class)
  @Import({Tools.class, Advice.class})
  static class Application {}

  @McpTool
  public static class Tools {
    @Tool(description = "Reports progress for a while", readOnly = true)
    public String report(McpContext context) throws InterruptedException {
      for (int step = 1; step <= 30; step++) {
        context.progress(step, 30, "working");
        Thread.sleep(10);
      }
      return "done";
    }

    @Tool(description = "Gives more than a socket holds", readOnly = true)
    public Content image() {
      return Content.image(new byte[12 << 20], "image/png");
    }
  }

  /** As most applications have. */
  @RestControllerAdvice
  static class Advice {
    @ExceptionHandler(Exception.class)
    Map<String, Object> any(Exception failure) {
      LoggerFactory.getLogger(Advice.class).error("Unhandled", failure);
      return Collections.singletonMap("code", 500);
    }
  }

  private static final class Warnings extends AppenderBase<ILoggingEvent> {
    final List<String> lines = new CopyOnWriteArrayList<>();

    @Override
    protected void append(ILoggingEvent event) {
      if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
        lines.add(event.getLoggerName() + ": " + event.getFormattedMessage());
      }
    }
  }

  private static Socket post(Http client, String body, int missing) throws IOException {
    Socket socket = client.header("Content-Length", "" + (body.length() + missing)).open("POST");
    socket.getOutputStream().write(body.getBytes(UTF_8));
    return socket;
  }

  private static void hangUp(Socket socket, boolean abruptly) throws IOException {
    socket.setSoLinger(abruptly, 0);
    socket.close();
  }

  private static void hangUpOnceAnswered(Socket socket, boolean abruptly) throws IOException {
    assertThat(socket.getInputStream().read(new byte[4096])).isPositive();
    hangUp(socket, abruptly);
  }

  @Test
  void hangingUpAtAnyPointLogsNothing() throws IOException {
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    Warnings warnings = new Warnings();
    String reporting =
        Rpc.request(1, "tools/call", "{\"name\":\"report\",\"_meta\":{\"progressToken\":1}}");
    try (Boot boot =
        new Boot(
            Application.class,
            "mcp.allow-anonymous=true",
            "mcp.no-host-identity=true",
            "mcp.allow-metrics=anonymous",
            "mcp.heartbeat=100ms")) {
      warnings.start();
      root.addAppender(warnings);
      for (boolean abruptly : new boolean[] {false, true}) {
        // Many, since our worker and the container race to end each.
        for (int stream = 0; stream < 200; stream++) {
          hangUpOnceAnswered(boot.mcp.at("/mcp/sse").open("GET"), abruptly);
        }
        hangUpOnceAnswered(post(boot.mcp, reporting, 0), abruptly);
        hangUpOnceAnswered(post(boot.mcp, Rpc.call(1, "image", "{}"), 0), abruptly);
        hangUp(post(boot.mcp, Rpc.call(1, "report", "{}"), 0), abruptly);
        hangUp(post(boot.mcp, "{", 100), abruptly);
        hangUpOnceAnswered(post(boot.mcp, "{", 100_000_000), abruptly);
      }
      Http metrics = boot.mcp.at("/mcp/metrics");
      Wait.until("all to end", () -> metrics.get().body().contains("\nmcp_body_memory_bytes 0\n"));
      // What is logged comes from the container's threads, after ours have let go.
      assertThat(boot.mcp.call("report", "{}").text()).isEqualTo("done");
      assertThat(warnings.lines).isEmpty();
    } finally {
      root.detachAppender(warnings);
    }
  }
}
