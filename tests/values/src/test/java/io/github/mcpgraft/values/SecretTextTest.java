package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.JsonRpcException;
import io.github.mcpgraft.PromptMessage;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.ToolResult;
import java.math.BigDecimal;
import java.net.URI;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The rule weighs types and values, on every way by which text leaves. Each sample is made up. */
class SecretTextTest extends Served {
  private static final String HASH = "$2a$10$LEAKabcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLM";
  private static final String SETTINGS = "{\"host\":\"db\",\"password\":\"LEAK\"}";

  public static class Usage {
    public int promptTokens = 12;
    public boolean passwordExpired = true;
    public LocalDate passwordChangedAt = LocalDate.of(2025, 1, 2);
    public int pin = 4321;
    public long cardNumber = 4111111111111111L;
    public String psk = "LEAK";
    public String snmpCommunity = "LEAK";
    public String settings = SETTINGS;
    public String note = "was " + HASH + " once";
  }

  private static Map<String, Object> map(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  @Test
  void countsFlagsAndDatesComeThroughAndCodesDoNot() {
    assertThat(rendered(new Usage()))
        .isEqualTo(
            "{'promptTokens':12,'passwordExpired':true,'passwordChangedAt':'2025-01-02',"
                + "'settings':'{\\'host\\':\\'db\\',\\'password\\':\\'[withheld: secret]\\'}',"
                + "'note':'was [withheld: bcrypt hash] once'}");
    assertThat(client.call("it", "{}").toString())
        .contains("pin", "cardNumber", "psk", "snmpCommunity");
  }

  @Test
  void aKeyIsJudgedWithItsValue() {
    assertThat(rendered(map("Oslo", 1L, "Salt Lake City", 2L, "Credit Card", 3L)))
        .isEqualTo("{'Oslo':1,'Salt Lake City':2,'Credit Card':3}");
    List<?> rows =
        Arrays.asList(
            map("Credit Card", new BigDecimal("99.50"), "PIN", new BigDecimal(4321)),
            map("Credit Card", "4111 1111 1111 1111", "token", 3),
            map("Credit Card", "accepted", "token", "LEAK"));
    assertThat(rendered(rows))
        .isEqualTo("[{'Credit Card':99.50},{'token':3},{'Credit Card':'accepted'}]");
  }

  static Stream<Object> carriers() {
    List<Function<String, Object>> ways =
        Arrays.asList(
            text -> text,
            Optional::of,
            StringBuilder::new,
            String::toCharArray,
            text -> map("a", Arrays.asList(text)),
            text -> map(text, 1),
            text -> JSON.createObjectNode().put("a", text),
            Content::text,
            text -> Content.resource("a://b", "text/plain", text),
            text -> Optional.of(Arrays.asList(Content.text(text))));
    return Stream.concat(
        Stream.of(HASH, SETTINGS, "pwd=LEAK", "密码：LEAK")
            .flatMap(text -> ways.stream().map(way -> way.apply(text))),
        Stream.of(
            new Usage(),
            URI.create("https://a.test/?api_key=LEAK"),
            Content.link("https://ann:LEAK@a.test/", "a")));
  }

  @ParameterizedTest
  @MethodSource("carriers")
  void noToolResourceOrPromptLetsASecretOut(Object value) {
    offer(value);

    for (String reply : replies()) {
      assertThat(reply).doesNotContain("LEAK", "error=").containsIgnoringCase("withheld");
    }
  }

  private void offer(Object value) {
    serveValue(
        value,
        b ->
            b.resource("r", "a://b", (arguments, context) -> value, r -> {})
                .prompt("p", (arguments, context) -> value, p -> {}));
  }

  private List<String> replies() {
    return Arrays.asList(
        client.call("it", "{}").result().toString(),
        client.request("resources/read", "{\"uri\":\"a://b\"}").toString(),
        client.request("prompts/get", "{\"name\":\"p\"}").toString());
  }

  @Test
  void handMadeResultsAndMessagesAreScannedToo() {
    offer(ToolResult.of(Content.text("ok")).structured(map("a", HASH)).meta("b", HASH));
    assertThat(replies().get(0)).doesNotContain("LEAK").contains("structuredContent={a=[withheld");

    serve(b -> b.prompt("p", (arguments, context) -> PromptMessage.assistant(HASH), p -> {}));
    assertThat(client.request("prompts/get", "{\"name\":\"p\"}").toString())
        .contains("text=[withheld: bcrypt hash]");
  }

  static Stream<RuntimeException> failures() {
    String message = "Cannot use " + HASH;
    return Stream.of(
        new IllegalStateException(message),
        new ToolException(message),
        new JsonRpcException(-32001, message),
        new UnsupportedOperationException(message));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void noFailureLetsASecretOut(RuntimeException failure) {
    serve(
        b ->
            b.exception(UnsupportedOperationException.class, Throwable::getMessage)
                .tool(
                    "it",
                    "{\"type\":\"object\"}",
                    (arguments, context) -> {
                      throw failure;
                    },
                    t -> {}));

    assertThat(client.request("tools/call", "{\"name\":\"it\"}").toString())
        .contains("Cannot use [withheld: bcrypt hash]");
  }

  static class Service {
    public Usage usage() {
      return new Usage();
    }

    public String settings() {
      return SETTINGS;
    }
  }

  @Test
  void structuredContentIsScannedAsItsTextIs() throws Exception {
    serve(new Service(), "usage", t -> t.structured());

    Object structured = client.call("it", "{}").result().get("structuredContent");
    assertThat(structured.toString()).contains("[withheld: bcrypt hash]").doesNotContain("LEAK");
    assertFits(listed("it").get("outputSchema"), JSON.valueToTree(structured));
  }

  @Test
  void whatIsRevealedComesThroughAndNothingElse() {
    serve(new Service(), "usage", t -> t.outputs("note", "settings").reveal("note"));
    assertThat(call("it", "{}")).contains("'was " + HASH + " once'", "[withheld: secret]");

    serve(new Service(), "settings", t -> t.revealText());
    assertThat(client.call("it", "{}").text()).isEqualTo(SETTINGS);

    offer(Content.text(HASH).revealed());
    assertThat(replies()).allMatch(reply -> reply.contains(HASH));

    String text = "{\"uploadToken\":\"t1\",\"pwd\":\"LEAK\"}";
    serveValue(
        text,
        b ->
            b.reveal(Object.class, "uploadToken")
                .resource("r", "a://b", (arguments, context) -> text, r -> {})
                .prompt("p", (arguments, context) -> text, p -> {}));
    assertThat(replies()).allMatch(reply -> reply.contains("t1") && !reply.contains("LEAK"));
  }

  @Test
  void aSecretIsWithheldEvenWhereTheBudgetCutsIt() {
    for (int words = 700; words < 1000; words += 4) {
      String padding = String.join("", Collections.nCopies(words, "a "));
      String text = padding + "amqp://ann:LEAKLEAKLEAK@mq " + padding;
      for (Object value : Arrays.asList(text, map("a", text))) {
        serveValue(value, b -> b.maxResultBytes(2000));
        assertThat(call("it", "{}")).doesNotContain("LEAK");
      }
    }
  }

  @Test
  void thePageOfAnAppIsLeftWhole() {
    String page = "<script>send({token: state.token})</script>";
    serve(
        b ->
            b.resource(
                "app",
                "ui://app",
                (arguments, context) -> page,
                r -> r.mimeType("text/html;profile=mcp-app")));

    assertThat(client.request("resources/read", "{\"uri\":\"ui://app\"}").toString())
        .contains(page);
  }
}
