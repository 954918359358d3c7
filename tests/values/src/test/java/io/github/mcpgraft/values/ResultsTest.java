package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.SettableFuture;
import io.github.mcpgraft.testing.InProcessClient;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lombok.Data;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.AsyncResult;
import org.springframework.util.concurrent.ListenableFuture;
import org.springframework.util.concurrent.SettableListenableFuture;
import org.springframework.web.context.request.async.DeferredResult;

class ResultsTest extends Served {
  @Data
  static class Node {
    private final int id;
    private Node parent;
    private List<Node> children;
  }

  static class Task {
    public long size = 3;
    public int rank = 1;
    public double ratio = Double.NaN;
    public BigDecimal cost = new BigDecimal("1.50");
    public Date openedAt = new Date(0);
    public Date closedAt;
    public LocalDateTime due = LocalDateTime.of(2026, 3, 1, 9, 30);
    public Object extra = Collections.singletonMap("a", 1);
    public List<String> tags = Arrays.asList("a", null);

    @JsonProperty("task_name")
    public String name = "one";
  }

  static class Service {
    public void delete() {}

    public Task none() {
      return null;
    }

    public Task get() {
      return new Task();
    }

    public List<Task> many(int count) {
      return Collections.nCopies(count, new Task());
    }

    public long count() {
      return 5;
    }

    @SuppressWarnings("unchecked")
    public List<Map<String, String>> polluted(Object value) {
      return Collections.singletonList(
          (Map<String, String>) (Map<?, ?>) Collections.singletonMap("n", value));
    }

    public ListenableFuture<Task> ready() {
      return new AsyncResult<>(new Task());
    }
  }

  @Test
  void everyKindOfNothingHasItsOwnSentence() {
    serve(b -> b.readOnlyTools(new Service(), "delete", "none", "many"));

    assertThat(call("delete", "{}")).isEqualTo("The call succeeded. It returns no value.");
    assertThat(call("none", "{}")).isEqualTo("The call returned null: there is no such value.");
    assertThat(call("many", "{'count':0}"))
        .isEqualTo("The call returned an empty list: there are no items.");
    assertThat(rendered("")).isEqualTo("The call returned an empty string.");
    assertThat(rendered(new HashMap<>()))
        .isEqualTo("The call returned an empty map: there are no entries.");
    assertThat(rendered(Optional.empty())).contains("null");
  }

  @Test
  void aLoneSurrogateIsReplaced() {
    assertThat(rendered("a\ud83db🚀")).matches("a.b🚀");
    assertThat(rendered(Collections.singleton("a\ud83db"))).isEqualTo("['a\ufffdb']");
  }

  @Test
  void cyclesAreCutAndSharedObjectsAreNot() {
    Node root = new Node(1);
    Node child = new Node(2);
    child.setParent(root);
    child.setChildren(Collections.singletonList(root));
    root.setChildren(Arrays.asList(child, child));
    List<Object> itself = new ArrayList<>();
    itself.add(itself);

    String once = "{'id':2,'children':[{'id':1}]}";
    assertThat(rendered(root)).isEqualTo("{'id':1,'children':[" + once + "," + once + "]}");
    assertThat(rendered(itself)).isEqualTo("[null]");
  }

  static class Endless {
    public Endless getLeft() {
      return new Endless();
    }

    public Endless getRight() {
      return new Endless();
    }
  }

  private JsonNode truncated(Object value) throws Exception {
    serveValue(value, b -> {});
    String text = client.call("it", "{}").text();
    assertThat(text.getBytes(StandardCharsets.UTF_8).length).isBetween(95_000, 100_000);
    return JSON.readTree(text);
  }

  @Test
  void renderingStopsAtTheBudgetWithWholeRowsAndACount() throws Exception {
    JsonNode result = truncated(Collections.nCopies(300_000, new Task()));

    int shown = result.get("items").size();
    assertThat(result.get("items").get(shown - 1)).isEqualTo(result.get("items").get(0));
    assertThat(result.get("_truncated").asText())
        .startsWith(
            "Truncated at 100000 bytes: result has "
                + shown
                + " of its 300000 items, so "
                + (300_000 - shown)
                + " are missing. This tool has no way to give the rest");
  }

  @Test
  void anythingTooLargeIsCutToValidJson() throws Exception {
    String text = String.join("", Collections.nCopies(100_000, "\"汉🚀"));
    Map<Integer, Integer> wide =
        IntStream.range(0, 50_000).boxed().collect(Collectors.toMap(n -> n, n -> n));
    Task task = new Task();
    task.extra = Collections.singletonList(Collections.singletonMap("text", text));

    assertThat(
            truncated(
                    Collections.singletonList(Collections.singletonMap("bytes", new byte[1 << 20])))
                .get("_truncated")
                .asText())
        .contains("of its 1048576 bytes");
    assertThat(truncated(wide).get("_truncated").asText()).contains("of its 50000 entries");
    assertThat(truncated(new Endless()).get("_truncated").asText()).startsWith("Truncated");
    assertThat(truncated(Stream.iterate(1, n -> n + 1)).get("_truncated").asText())
        .contains("has only its first");
    assertThat(rendered(text)).hasSizeLessThan(100_000).contains("of its 400000 characters");
    serveValue(task, b -> {});
    JsonNode cut = JSON.readTree(client.call("it", "{}").text());
    assertThat(text).startsWith(cut.at("/extra/0/text").asText().substring(0, 30_000));
    assertThat(cut.get("_truncated").asText()).contains("of its 400000 characters", "properties");
  }

  @Test
  void aChainThatIsTooDeepSaysSo() {
    Node node = new Node(0);
    for (int i = 1; i < 100_000; i++) {
      Node child = new Node(i);
      child.setParent(node);
      node = child;
    }

    assertThat(rendered(node)).contains("nested more than 48 levels deep is missing");
  }

  @Test
  void aStreamIsReadAndClosed() {
    AtomicBoolean closed = new AtomicBoolean();

    assertThat(rendered(Stream.of(1, 2).onClose(() -> closed.set(true)))).isEqualTo("[1,2]");
    assertThat(closed).isTrue();
  }

  private JsonNode structured(String method, String arguments) throws Exception {
    serve(new Service(), method, t -> t.structured());
    InProcessClient.Result result = client.call("it", arguments.replace('\'', '"'));
    JsonNode content = JSON.valueToTree(result.result().get("structuredContent"));
    assertThat(content.isObject()).as("%s", result).isTrue();
    assertThat(JSON.readTree(result.text())).isEqualTo(content);
    assertFits(listed("it").get("outputSchema"), content);
    return content;
  }

  @Test
  void structuredContentFitsItsSchema() throws Exception {
    assertThat(structured("get", "{}").toString().replace('"', '\''))
        .isEqualTo(
            "{'size':'3','rank':1,'cost':'1.50','openedAt':'1970-01-01T08:00:00+08:00','due':'2026-03-01T09:30:00','extra':{'a':1},'tags':['a'],'task_name':'one','_withheld':'Withheld from this result: ratio (no form in JSON).'}");
    assertThat(listed("it").at("/outputSchema/properties/due").toString())
        .contains("string")
        .doesNotContain("\"date-time\"");
    assertThat(structured("many", "{'count':2}").get("items")).hasSize(2);
    assertThat(structured("many", "{'count':0}").get("items")).isEmpty();
    assertThat(structured("many", "{'count':9000}").has("_truncated")).isTrue();
    assertThat(structured("count", "{}").get("result").textValue()).isEqualTo("5");
    assertThat(structured("none", "{}").get("_note").asText()).contains("null");
    assertThat(structured("delete", "{}").get("_note").asText()).contains("succeeded");
    assertThat(structured("ready", "{}").get("rank").asInt()).isEqualTo(1);
  }

  @Test
  void aStructuredPageDeclaresItsCounts() {
    serve(new Service(), "many", t -> t.structured().paged());

    JsonNode page =
        JSON.valueToTree(client.call("it", "{\"count\":21}").result().get("structuredContent"));

    assertFits(listed("it").get("outputSchema"), page);
    assertThat(page.get("total").intValue()).isEqualTo(21);
    assertThat(listed("it").at("/outputSchema/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("items", "total", "page", "pageSize", "hasMore");
  }

  @Test
  void aValueThatBeliesItsDeclaredTypeNeverBreaksTheSchema() throws Exception {
    assertThat(structured("polluted", "{'value':5}").at("/items/0/n").textValue()).isEqualTo("5");
    assertThat(failure("it", "{'value':[5]}"))
        .startsWith("The method ran, but its result could not be sent.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stage", "plain", "spring", "guava", "deferred"})
  void aFutureGivesItsValueOrItsFailure(String kind) {
    serve(
        b ->
            b.tool(
                "it",
                "{\"type\":\"object\"}",
                (arguments, context) -> later(kind, arguments.containsKey("fail")),
                t -> {}));

    assertThat(call("it", "{}")).isEqualTo("done");
    assertThat(failure("it", "{'fail':true}")).isEqualTo("order closed");
  }

  private static Object later(String kind, boolean fail) {
    RuntimeException failure = new IllegalStateException("order closed");
    CompletableFuture<String> stage = new CompletableFuture<>();
    SettableListenableFuture<String> spring = new SettableListenableFuture<>();
    SettableFuture<String> guava = SettableFuture.create();
    DeferredResult<String> deferred = new DeferredResult<>();
    FutureTask<String> plain = new FutureTask<>(stage::get);
    new Thread(
            () -> {
              LockSupport.parkNanos(20_000_000);
              if (fail) {
                stage.completeExceptionally(failure);
                spring.setException(failure);
                guava.setException(failure);
                deferred.setErrorResult(failure);
              } else {
                stage.complete("done");
                spring.set("done");
                guava.set("done");
                deferred.setResult("done");
              }
              plain.run();
            })
        .start();
    List<Future<String>> futures = Arrays.asList(stage, plain, spring, guava);
    int index = Arrays.asList("stage", "plain", "spring", "guava").indexOf(kind);
    return index < 0 ? deferred : futures.get(index);
  }
}
