package io.github.mcpgraft.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ListenerTest {
  public static class Service {
    public static void main(String[] args) throws Exception {
      McpServer server = start(0);
      System.out.println("port " + server.port());
      if (args.length > 0 && System.in.read() < 0) {
        server.close();
      }
    }
  }

  private static McpServer start(int port) {
    return RunningServer.start(
        McpServer.sync(new HttpServerTransport(port)).allowAnonymous().tools(new SampleTools()));
  }

  private static Http clientOf(Child service) {
    return Http.mcp(Integer.parseInt(service.awaitOutput("port (\\d+)\n")));
  }

  private static List<String> ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("mcp-graft"))
        .collect(Collectors.toList());
  }

  @ParameterizedTest
  @EnumSource
  void badInputGetsAClearErrorAndTheNextCallWorks(BadInput bad) {
    try (McpServer server = start(0)) {
      Http client = Http.mcp(server.port());
      HttpReply reply = client.send("POST", bad.bytes());
      assertThat(reply.body()).matches(bad.answer);
      assertThat(reply.status())
          .matches(status -> bad.status == 0 ? status < 500 : status == bad.status);
      assertThat(client.call("echo", "{\"text\":\"next\"}").text()).isEqualTo("next");
    }
  }

  @Test
  void theJvmExitsAfterClose() {
    try (Child service = Jvm.main(Service.class, "close at end of input").start()) {
      assertThat(clientOf(service).call("echo", "{\"text\":\"hi\"}").text()).isEqualTo("hi");
      assertThat(service.endInput().awaitExit()).isZero();
    }
  }

  @Test
  void aServerOutlivesMainAndFinishesItsCallOnSigterm() {
    try (Child service = Jvm.main(Service.class).start()) {
      Http client = clientOf(service);
      CompletableFuture<String> call =
          CompletableFuture.supplyAsync(() -> client.call("sleep", "{\"millis\":1000}").text());
      service.awaitOutput("sleeping");
      assertThat(service.terminate().awaitExit()).isEqualTo(143);
      assertThat(call.join()).isEqualTo("slept");
    }
  }

  @Test
  void closeLeavesNoThreadAndFreesThePort() {
    int port;
    try (McpServer server = start(0)) {
      port = server.port();
      Http.mcp(port).call("sleep", "{\"millis\":1}").text();
      assertThat(ourThreads()).isNotEmpty();
    }
    Wait.until("our threads have ended", () -> ourThreads().isEmpty());
    try (McpServer again = start(port)) {
      assertThat(Http.mcp(again.port()).call("echo", "{\"text\":\"hi\"}").text()).isEqualTo("hi");
    }
  }

  @Test
  void aClosedServerCannotStartAgain() {
    McpServer server = start(0);
    server.close();
    server.close();
    assertThatThrownBy(server::start).hasMessageContaining("closed");
  }
}
