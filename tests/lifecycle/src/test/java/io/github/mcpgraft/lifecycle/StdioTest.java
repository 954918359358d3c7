package io.github.mcpgraft.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Rpc;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class StdioTest {
  public static class NoisyService {
    private static final Logger CONSOLE = LoggerFactory.getLogger("configured-early");
    private static final PrintStream KEPT = System.out;

    @Tool(description = "Prints in every way", readOnly = true)
    public String noisy() throws Exception {
      CONSOLE.info("noise from a logger");
      System.out.println("noise from System.out");
      KEPT.println("noise from a kept stream");
      new PrintStream(new FileOutputStream(FileDescriptor.out)).println("noise from descriptor 1");
      new ProcessBuilder("echo", "noise from a child process").inheritIO().start().waitFor();
      return "done";
    }

    public static void main(String[] args) {
      McpServer server =
          McpServer.sync(new StdioServerTransport())
              .tools(new SampleTools(), new NoisyService())
              .register();
      if (args.length == 0) {
        server.start();
        return;
      }
      Executors.newSingleThreadExecutor().execute(() -> System.out.println("a non-daemon thread"));
      server.start();
      server.awaitClose();
      System.exit(0);
    }
  }

  private static Child open(Jvm jvm) {
    Child server = jvm.start().send(Rpc.initialize("2025-11-25"));
    assertThat(Rpc.parse(server.readLine()).getObject("result").getString("protocolVersion"))
        .isEqualTo("2025-11-25");
    return server.send(Rpc.INITIALIZED);
  }

  @Test
  void onlyProtocolReachesStandardOutput() {
    try (Child server = open(Jvm.main(NoisyService.class))) {
      String[] lines = server.send(Rpc.call(1, "noisy", "{}")).finish().split("\n");
      assertThat(lines).hasSize(2);
      assertThat(Rpc.text(Rpc.parse(lines[1]))).isEqualTo("done");
      assertThat(server.stderr())
          .contains("a logger", "System.out", "a kept stream", "descriptor 1", "a child process");
    }
  }

  @Test
  void endOfInputEndsTheLauncherAfterThePendingReply() {
    try (Child server = open(Jvm.main(NoisyService.class, "with a thread of its own"))) {
      String unterminated = Rpc.call(1, "sleep", "{\"millis\":700}");
      server.send(unterminated.getBytes(StandardCharsets.UTF_8));
      assertThat(server.finish()).contains("slept");
    }
  }

  @Test
  void everyPipelinedCallIsAnsweredOnce() {
    try (Child server = open(Jvm.main(NoisyService.class))) {
      StringBuilder calls = new StringBuilder();
      for (int id = 1; id <= 90; id++) {
        calls.append(Rpc.call(id, "echo", "{\"text\":\"t" + id + "\"}")).append("\r\n\r\n");
      }
      Map<Integer, String> replies = new HashMap<>();
      Arrays.stream(server.send(calls.toString()).finish().split("\n"))
          .skip(1)
          .map(Rpc::parse)
          .forEach(reply -> assertThat(replies.put(reply.getInt("id"), Rpc.text(reply))).isNull());
      assertThat(replies)
          .hasSize(90)
          .allSatisfy((id, text) -> assertThat(text).isEqualTo("t" + id));
    }
  }

  @Test
  void badInputGetsAClearErrorAndTheNextCallWorks() {
    try (Child server = open(Jvm.main(NoisyService.class))) {
      for (BadInput bad : BadInput.values()) {
        assertThat(server.send(bad.bytes()).send("").readLine()).as(bad.name()).matches(bad.answer);
        server.send(Rpc.call(2, "echo", "{\"text\":\"next\"}"));
        assertThat(Rpc.text(Rpc.parse(server.readLine()))).isEqualTo("next");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"tr,TR,ISO-8859-9", "zh,CN,GBK", "ar,EG,US-ASCII", "de,DE,UTF-16"})
  void theHostsLocaleAndCharsetChangeNothing(String language, String country, String charset) {
    Jvm jvm =
        Jvm.main(NoisyService.class)
            .env("LC_ALL", "C")
            .options(
                "-Duser.language=" + language,
                "-Duser.country=" + country,
                "-Dfile.encoding=" + charset);
    try (Child server = open(jvm)) {
      String item = "{\"TITLE\":\"订单 İı 🚀\\u0000\",\"kind\":\"invoice\",\"price\":1234.50}";
      server.send(Rpc.call(1, "item", "{\"ID\":1,\"item\":" + item + "}"));
      JsonObject reply = Rpc.parse(server.readLine());
      assertThat(Rpc.text(reply))
          .isEqualTo("{\"title\":\"订单 İı 🚀\\u0000\",\"kind\":\"INVOICE\",\"price\":1234.50}");
    }
  }
}
