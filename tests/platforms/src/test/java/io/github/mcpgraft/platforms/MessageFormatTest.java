package io.github.mcpgraft.platforms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Kind;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.support.Outside;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Java's side of the messages, against the header that is generated from Rust's. */
class MessageFormatTest {
  @ParameterizedTest
  @CsvSource({
    "bridge.Request, REQUEST",
    "bridge.Kind, KIND",
    "call.Call$ReplyKind, REPLY_KIND",
    "runtime.RequestBody, BODY_OUTCOME"
  })
  void javaNumbersItsEnumsAsTheLibraryDoes(String type, String prefix) throws Exception {
    Map<String, Integer> inJava = new HashMap<>();
    for (Object constant :
        Class.forName("io.github.mcpgraft.internal." + type).getEnumConstants()) {
      inJava.put(((Enum<?>) constant).name(), ((Enum<?>) constant).ordinal());
    }
    byte[] header = Files.readAllBytes(Outside.file("rust/bridge/include/mcp_graft.h"));
    Matcher constant =
        Pattern.compile("MCP_GRAFT_" + prefix + "_(\\w+),").matcher(new String(header, UTF_8));
    Map<String, Integer> inRust = new HashMap<>();
    while (constant.find()) {
      inRust.put(constant.group(1), inRust.size());
    }
    assertThat(inJava).isEqualTo(inRust);
  }

  @Test
  void theLibraryIsOfTheJarsVersion() {
    assertThat(Channel.ask(Request.VERSION, 0).text())
        .isEqualTo(McpServer.class.getPackage().getImplementationVersion());
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {
        "VERSION",
        "LOGS",
        "IS_SECRET",
        "SCRUB",
        "DOCUMENT",
        "CLAIM_OUTPUT",
        "OPEN",
        "CLOSE",
        "RELEASE"
      })
  void aHandleThatWasNeverGivenOutFindsNothing(Request request) {
    Channel channel = new Channel();
    assertThat(channel.send(request, Long.MIN_VALUE)).isEqualTo(Kind.CLOSED);
    assertThat(channel.text()).isEqualTo("The MCP server is closed.");
  }
}
