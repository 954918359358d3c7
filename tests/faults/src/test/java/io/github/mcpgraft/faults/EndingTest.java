package io.github.mcpgraft.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.faults.Site.Door;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Servers that end at bad moments. */
class EndingTest {
  private static final String HOOK = "the host's hook ran";

  @Test
  void closeRacingCallsAnswersEveryCaller() {
    assertThat(Jvm.main(CloseRace.class).start().finish()).isEqualTo("done\n");
  }

  @Test
  void aToolThatClosesItsServerIsStillAnswered() {
    try (Child site = Calls.startSite()) {
      Http servlet = Http.mcp(Calls.port(site, Door.SERVLET));
      assertThat(servlet.call("closeServer", "{}").text()).isEqualTo("closing");
      Wait.until("503", () -> servlet.call("echo", Calls.text("late")).status() == 503);
      int port = Calls.port(site, Door.LISTENER);
      assertThat(Http.mcp(port).call("closeServer", "{}").text()).isEqualTo("closing");
      Wait.until("the port to close", () -> !Ports.isOpen(port));
    }
  }

  @Test
  void exitUnderLoadAnswersTheRunningCallAndKeepsItsCode() {
    try (Child site = Calls.startSite()) {
      Http server = Http.mcp(Calls.port(site, Door.LISTENER));
      Load load = new Load(text -> echoes(server, text));
      assertThat(server.call("exit", "{}").text()).isEqualTo("exiting");
      assertThat(site.awaitExit()).isEqualTo(7);
      load.awaitEnd();
      assertThat(site.stdout()).contains(HOOK);
    }
  }

  @Test
  void exitInsideAToolEndsTheJvmAfterTheGrace() {
    try (Child site = Calls.startSite()) {
      JsonObject reply = Http.mcp(Calls.port(site, Door.LISTENER)).call("exitInside", "{}").json();
      assertThat(Calls.isFailure(reply)).isTrue();
      assertThat(site.awaitExit()).isEqualTo(7);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void sigtermUnderLoadLetsRunningCallsFinish() {
    try (Child site = Calls.startSite()) {
      Http server = Http.mcp(Calls.port(site, Door.LISTENER));
      Load load = new Load(text -> echoes(server, text));
      HttpReply running = server.post(Calls.withProgress(1, "outlastShutdown", "{}"));
      assertThat(site.terminate().awaitExit()).isEqualTo(143);
      assertThat(Rpc.text(Calls.outcome(running))).isEqualTo("finished");
      load.awaitEnd();
      assertThat(site.stdout()).contains(HOOK);
    }
  }

  @Test
  void closedStandardOutputEndsAStdioServer() throws Exception {
    Process server =
        new ProcessBuilder(Jvm.main(OnStdio.class).command())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      server.getInputStream().close();
      server.getOutputStream().write((Rpc.call(1, "echo", Calls.text("a")) + "\n").getBytes(UTF_8));
      server.getOutputStream().flush();
      assertThat(server.waitFor(Wait.PATIENCE.getSeconds(), TimeUnit.SECONDS)).isTrue();
      assertThat(server.exitValue()).isZero();
    } finally {
      server.destroyForcibly();
    }
  }

  @Test
  void aPortInUseIsAnExceptionThatHoldsNoJvmOpen() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      assertThat(Jvm.main(OnPort.class, taken.getLocalPort()).start().finish())
          .contains("Cannot listen on 127.0.0.1:" + taken.getLocalPort(), "port 0");
    }
  }

  /** A closing server may refuse the connection or the call, but may not hang or answer wrongly. */
  private static boolean echoes(Http server, String text) {
    HttpReply reply;
    try {
      reply = server.call("echo", Calls.text(text));
    } catch (RuntimeException refused) {
      assertThat(refused.getCause())
          .isInstanceOf(IOException.class)
          .isNotInstanceOf(SocketTimeoutException.class);
      return false;
    }
    if (Calls.isFailure(reply.json())) {
      assertThat(reply.body()).contains("shutting down");
      return false;
    }
    assertThat(reply.text()).isEqualTo(text);
    return true;
  }

  static final class CloseRace {
    public static void main(String[] arguments) {
      for (int round = 0; round < 10; round++) {
        McpServer listener = Site.serve(new HttpServerTransport(0));
        Http http = Http.mcp(listener.port());
        closeTwiceUnder(new Load(text -> echoes(http, text)), listener);

        InProcessClient client = new InProcessClient();
        McpServer lent = Site.serve(client);
        closeTwiceUnder(new Load(text -> isEchoed(client, text)), lent);
        assertThatIllegalStateException()
            .isThrownBy(client::listTools)
            .withMessageContaining("closed");
      }
      System.out.println("done");
    }

    private static void closeTwiceUnder(Load load, McpServer server) {
      new Thread(server::close).start();
      server.close();
      load.awaitEnd();
    }

    private static boolean isEchoed(InProcessClient client, String text) {
      String params = "{\"name\":\"echo\",\"arguments\":" + Calls.text(text) + "}";
      String reply = client.request("tools/call", params).toString();
      assertThat(reply).containsAnyOf(text, "shutting down", "closed");
      return reply.contains(text);
    }
  }

  static final class OnStdio {
    public static void main(String[] arguments) {
      Site.serve(new StdioServerTransport());
    }
  }

  static final class OnPort {
    public static void main(String[] arguments) {
      try {
        Site.serve(new HttpServerTransport(Integer.parseInt(arguments[0])));
      } catch (IllegalStateException taken) {
        System.out.println(taken.getMessage());
      }
    }
  }
}
