package io.github.mcpgraft.internal.observe;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Operation;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Hands a batch of audit records to a sink, and tells the engine how many it took. */
public final class AuditDelivery implements Operation {
  private final Consumer<String> sink;

  /** Delivers to {@code sink}. */
  public AuditDelivery(Consumer<String> sink) {
    this.sink = sink;
  }

  @Override
  public void run(Call call) {
    int length = call.inputEnd() - call.inputStart();
    String batch = new String(call.input(), call.inputStart(), length, StandardCharsets.UTF_8);
    int taken = 0;
    String failure = null;
    try {
      for (String line : batch.split("\n")) {
        sink.accept(line);
        taken++;
      }
    } catch (Throwable refusal) {
      failure = refusal.toString();
    }
    call.replyJson(Call.ReplyKind.JSON, Json.object("taken", taken, "failure", failure));
  }
}
