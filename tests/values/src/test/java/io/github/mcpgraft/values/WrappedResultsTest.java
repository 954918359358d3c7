package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import io.github.mcpgraft.Content;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import lombok.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.ResponseEntity;

class WrappedResultsTest extends Served {
  private static final List<Content> BLOCKS = Arrays.asList(Content.text("hello"));

  @Value
  static class Reply<T> {
    int code;
    T data;
    String trace;
  }

  @Value
  static class User {
    String name = "ann";
    String phone = "138";
  }

  static class Ajax extends LinkedHashMap<String, Object> {
    private static final long serialVersionUID = 1L;
  }

  static class Service {
    public Optional<List<Content>> optional() {
      return Optional.of(BLOCKS);
    }

    public CompletableFuture<ResponseEntity<List<Content>>> response() {
      return CompletableFuture.completedFuture(ResponseEntity.ok(BLOCKS));
    }

    public Reply<List<Content>> enveloped() {
      return new Reply<>(200, BLOCKS, "t");
    }

    public Object guava() {
      return ImmutableList.copyOf(BLOCKS);
    }

    public Set<Content> set() {
      return Collections.singleton(BLOCKS.get(0));
    }

    public Stream<Content> stream() {
      return BLOCKS.stream();
    }

    public Stream<Integer> endless() {
      return Stream.of(1).flatMap(start -> Stream.iterate(start, n -> n + 1));
    }

    public Ajax info(boolean withData) {
      Ajax reply = new Ajax();
      reply.put("code", 200);
      reply.put(withData ? "data" : "user", new User());
      reply.put("roles", Arrays.asList("admin"));
      reply.put("posts", Arrays.asList("ceo"));
      return reply;
    }

    public Reply<User> traced() {
      return new Reply<>(200, new User(), "t1");
    }
  }

  private void serve(String method, String... outputs) {
    serve(
        b ->
            b.envelope(Reply.class, e -> e.okWhen("code", 200).data("data"))
                .envelope(Ajax.class, e -> e.okWhen("code", 200).data("data"))
                .tool(
                    "it",
                    new Service(),
                    method,
                    t -> {
                      if (outputs.length > 0) {
                        t.outputs(outputs);
                      }
                      t.readOnly();
                    }));
  }

  @ParameterizedTest
  @ValueSource(strings = {"optional", "response", "enveloped", "guava", "set", "stream"})
  void contentIsSentAsContentFromAnyWrapper(String method) {
    serve(method);

    assertThat(call("it", "{}")).isEqualTo("hello");
  }

  @Test
  void anEndlessFlatMapStopsAtTheBudget() {
    serve("endless");

    assertThat(call("it", "{}")).startsWith("{'items':[1,2,").contains("_truncated");
  }

  @Test
  void outputsCanNameWhatLiesBesideAnEnvelopesData() {
    serve("info", "name", "roles");
    assertThat(call("it", "{'withData':true}"))
        .isEqualTo("{'data':{'name':'ann'},'roles':['admin']}");

    serve("info", "data.phone", "roles");
    assertThat(call("it", "{'withData':true}"))
        .isEqualTo("{'data':{'phone':'138'},'roles':['admin']}");

    serve("info", "user.name", "posts");
    assertThat(call("it", "{'withData':false}"))
        .isEqualTo("{'user':{'name':'ann'},'posts':['ceo']}");

    serve("info", "name");
    assertThat(call("it", "{'withData':true}")).isEqualTo("{'name':'ann'}");

    serve("traced", "name", "trace");
    assertThat(call("it", "{}")).isEqualTo("{'data':{'name':'ann'},'trace':'t1'}");
  }
}
