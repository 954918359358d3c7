package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Caller;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Operations;
import io.github.mcpgraft.internal.render.Blocks;
import io.github.mcpgraft.internal.render.Secrets;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** The context of one run. It keeps little: the engine's {@code Query} answers nearly all. */
final class CallContext implements McpContext {
  final Call call;
  private final Operations operations;
  private final Values values;
  private volatile Caller caller;
  private Map<Question<?>, String> keys;

  CallContext(Call call, Operations operations, Values values) {
    this.call = call;
    this.operations = operations;
    this.values = values;
  }

  private Object query(String name, Object argument) {
    return call.query(Collections.singletonMap(name, argument));
  }

  private static Map<String, Object> whileRunning(Object answer) {
    if (answer == null) {
      throw new IllegalStateException("The call has ended, and its McpContext with it.");
    }
    return Json.asObject(answer);
  }

  @Override
  public Caller caller() {
    if (caller == null) {
      caller = ApiAccess.get().caller(whileRunning(call.query("caller")));
    }
    return caller;
  }

  @Override
  public String header(String name) {
    return (String) query("header", Objects.requireNonNull(name, "name"));
  }

  @Override
  public String clientName() {
    return (String) call.query("clientName");
  }

  @Override
  public Map<String, String> trace() {
    Map<String, String> trace = new LinkedHashMap<>();
    whileRunning(call.query("trace")).forEach((name, value) -> trace.put(name, (String) value));
    return trace;
  }

  @Override
  public void progress(double done, double total, String message) {
    if (Double.isFinite(done)) {
      Double knownTotal = Double.isFinite(total) && total > 0 ? total : null;
      query(
          "progress",
          Json.object("progress", done, "total", knownTotal, "message", shown(message)));
    }
  }

  @Override
  public void log(Level level, String message) {
    String name = level.name().toLowerCase(Locale.ROOT);
    query("log", Json.object("level", name, "message", shown(String.valueOf(message))));
  }

  private static String shown(String message) {
    return Secrets.scrub(Blocks.wellFormed(message));
  }

  @Override
  public boolean isCancelled() {
    return !Boolean.FALSE.equals(call.query("cancelled"));
  }

  @Override
  public void onCancel(Runnable action) {
    Objects.requireNonNull(action, "action");
    AtomicInteger watcher = new AtomicInteger();
    watcher.set(
        operations.add(
            notice -> {
              operations.remove(watcher.get());
              if (Boolean.TRUE.equals(notice.inputJson())) {
                action.run();
              }
              notice.replyJson(Call.ReplyKind.JSON, true);
            }));
    if (query("watch", watcher.get()) == null) {
      operations.remove(watcher.get());
    }
  }

  @Override
  public boolean canAsk(Question<?> question) {
    return Boolean.TRUE.equals(query("can", parts(question).ability));
  }

  @Override
  public <T> T ask(Question<T> question) {
    return parts(question)
        .reader
        .apply(values, Json.asObject(answers(question).get(keyOf(question))));
  }

  @Override
  public void askTogether(Question<?>... questions) {
    answers(questions);
  }

  private Map<String, Object> answers(Question<?>... questions) {
    Map<String, Object> asked = new LinkedHashMap<>();
    for (Question<?> question : questions) {
      if (asked.put(keyOf(question), parts(question).writer.apply(values)) != null) {
        throw new IllegalArgumentException("Two questions have the key " + keyOf(question) + ".");
      }
    }
    Map<String, Object> reply = whileRunning(query("ask", asked));
    if (reply.containsKey("refused")) {
      throw new IllegalStateException((String) reply.get("refused"));
    }
    if (!reply.containsKey("answers")) {
      throw Unwinding.begin(call);
    }
    return Json.asObject(reply.get("answers"));
  }

  private static <T> ApiAccess.QuestionParts<T> parts(Question<T> question) {
    return ApiAccess.get().parts(question);
  }

  /** A run asks in the same order each time, so a question's place is a stable name for it. */
  private synchronized String keyOf(Question<?> question) {
    if (parts(question).key != null) {
      return parts(question).key;
    }
    if (keys == null) {
      keys = new IdentityHashMap<>();
    }
    keys.putIfAbsent(question, "question" + (keys.size() + 1));
    return keys.get(question);
  }

  @Override
  public void becomeTask() {
    if (Boolean.FALSE.equals(call.query("becomeTask"))) {
      throw Unwinding.begin(call);
    }
  }

  @Override
  public void releaseStream() {
    call.query("releaseStream");
  }
}
