package io.github.mcpgraft.libraries;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.support.InProcessFixture;
import io.reactivex.Flowable;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.ResponseEntity;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class PublishersTest extends InProcessFixture {
  private final Service service = new Service();

  public static class User {
    public String name = "ann";
    public String note = "kind";
  }

  static class Service {
    final CountDownLatch cancelled = new CountDownLatch(1);
    final AtomicInteger made = new AtomicInteger();

    public Mono<User> user() {
      return Mono.just(new User()).delayElement(Duration.ofMillis(1));
    }

    public Flux<User> users() {
      return Flux.just(new User(), new User()).publishOn(Schedulers.parallel());
    }

    public Mono<Void> nothing() {
      return Mono.empty();
    }

    public Flux<Integer> none() {
      return Flux.empty();
    }

    public Flowable<Integer> flowable() {
      return Flowable.range(1, 3).observeOn(io.reactivex.schedulers.Schedulers.computation());
    }

    public Mono<ResponseEntity<Flux<Integer>>> nested() {
      return Mono.just(ResponseEntity.ok(Flux.range(1, 2)));
    }

    public CompletableFuture<Mono<String>> later() {
      return CompletableFuture.completedFuture(Mono.just("soon"));
    }

    public Flux<Content> blocks() {
      return Flux.just(Content.text("one"));
    }

    public Mono<User> badMono() {
      return Mono.error(new IllegalStateException("no such user"));
    }

    public Flux<User> badFlux() {
      return Flux.error(new IllegalStateException("no such team"));
    }

    public Flux<Integer> broken() {
      return Flux.range(1, 2).concatWith(Flux.error(new IllegalStateException("lost")));
    }

    public Flux<String> endless() {
      return Flux.<String>generate(sink -> sink.next("row " + made.incrementAndGet()))
          .doOnCancel(cancelled::countDown);
    }

    public Mono<User> silentMono() {
      return Mono.<User>never().doOnCancel(cancelled::countDown);
    }

    public Flux<User> silentFlux() {
      return Flux.<User>never().doOnCancel(cancelled::countDown);
    }

    public Flux<User> stalled() {
      return users().concatWith(silentFlux());
    }

    public Flux<String> spinning() {
      return endless().filter(row -> false);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "user     | {'name':'ann','note':'kind'}",
        "nothing  | The call succeeded. It returns no value.",
        "none     | The call returned an empty list: there are no items.",
        "flowable | [1,2,3]",
        "nested   | [1,2]",
        "later    | soon",
        "blocks   | one",
        "badMono  | failed: no such user",
        "badFlux  | failed: no such team",
        "broken   | failed: lost"
      })
  void aPublisherGivesWhatItPublishes(String method, String expected) {
    serve(b -> b.readOnlyTools(service, method));

    assertThat(outcome(method, "{}")).startsWith(expected);
  }

  @Test
  void itsItemsAreShapedAndPagedAsAListsAre() {
    serve(
        b ->
            b.tool("users", service, "users", t -> t.readOnly().outputs("name").structured())
                .tool("endless", service, "endless", t -> t.readOnly().paged()));

    assertThat(outcome("users", "{}")).isEqualTo("{'items':[{'name':'ann'},{'name':'ann'}]}");
    assertThat(outcome("endless", "{'page':2,'pageSize':2}"))
        .isEqualTo("{'page':2,'pageSize':2,'hasMore':true,'items':['row 3','row 4']}");
  }

  @Test
  void anEndlessOneIsCancelledAtTheBudget() {
    serve(b -> b.maxResultBytes(2000).readOnlyTools(service, "endless"));

    assertThat(outcome("endless", "{}")).startsWith("{'items':['row 1',").contains("_truncated");
    assertThat(service.cancelled.getCount()).isZero();
    assertThat(service.made.get()).isLessThan(250);
  }

  @ParameterizedTest
  @ValueSource(strings = {"silentMono", "silentFlux", "stalled", "spinning"})
  void oneThatNeverEndsIsCancelledAtTheDeadline(String method) throws InterruptedException {
    serve(b -> b.tool(method, service, method, t -> t.readOnly().timeout(Duration.ofMillis(700))));

    assertThat(outcome(method, "{}")).startsWith("failed: ");
    assertThat(service.cancelled.await(30, SECONDS)).isTrue();
  }
}
