package io.github.mcpgraft.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Eight callers that go on until their server turns them away. */
final class Load {
  private final AtomicInteger sent = new AtomicInteger();
  private final List<CompletableFuture<?>> callers = new ArrayList<>();

  /** Returns once the load is under way. {@code call} tells whether its own text was served. */
  Load(Predicate<String> call) {
    for (int i = 0; i < 8; i++) {
      callers.add(CompletableFuture.runAsync(() -> repeat(call), task -> new Thread(task).start()));
    }
    Wait.until("some calls", () -> sent.get() > 50 || callers.get(0).isDone());
    assertThat(callers).as("callers before the end").noneMatch(CompletableFuture::isDone);
  }

  private void repeat(Predicate<String> call) {
    boolean served = true;
    while (served) {
      served = call.test("call " + sent.incrementAndGet());
    }
  }

  /** Fails if a caller hangs, or has seen something wrong. */
  void awaitEnd() {
    Wait.until("every caller's answer", () -> callers.stream().allMatch(CompletableFuture::isDone));
    callers.forEach(CompletableFuture::join);
  }
}
