package io.github.mcpgraft.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Kind;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.EndpointCall;
import io.github.mcpgraft.internal.call.HostExchange;
import io.github.mcpgraft.internal.call.Operation;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;

/** A job from the engine. Whatever happens to it, the engine gets one reply. */
final class NativeCall implements Call, EndpointCall, LongConsumer {
  /** Made in advance, since the cause may be a full heap. */
  private static final byte[] FAILURE =
      "The call failed on the server, and may have run. The server's log has the cause."
          .getBytes(UTF_8);

  private static final String NO_MEMORY =
      "The method ran, but this caller has no memory left for so large a result (maxMemoryBytes)."
          + " Ask for less, or try again when earlier replies have been read. Do not repeat a write"
          + " without checking the current state.";

  private static final ReplyKind FAILED = ReplyKind.FAILED;

  private final NativeServer server;
  private final long job;
  private Channel channel;
  private HostExchange exchange;
  private String callerName;
  private String traceParent;
  private McpContext context;
  private Map<Class<?>, Object> attachments;
  private ReplyKind replyKind;
  private CompletionStage<?> awaited;
  private BiConsumer<Object, Throwable> nextStep;

  private NativeCall(NativeServer server, Channel channel, HostExchange exchange) {
    this.server = server;
    this.job = channel.number();
    this.channel = channel;
    this.exchange = exchange;
  }

  /** Initialises this class, which would be unusable for good if that met a full heap. */
  static void prepare() {}

  /**
   * Runs the job that the channel holds, and leaves its reply in the channel's outgoing bytes.
   *
   * @return the reply's kind, or null if the call goes on without this thread
   */
  static ReplyKind run(NativeServer server, Channel channel, HostExchange exchange) {
    try (AutoCloseable fenced = server.fence.get()) {
      NativeCall call = new NativeCall(server, channel, exchange);
      Operation operation = server.operations.get(channel.takeInt());
      call.callerName = channel.takeField(UTF_8);
      call.traceParent = channel.takeField(UTF_8);
      if (operation == null) {
        call.replyText(ReplyKind.FAILED, "It was removed from the server, and did not run.");
      } else {
        operation.run(call);
      }
      return call.conclude();
    } catch (Throwable failure) {
      return fail(channel, failure);
    }
  }

  /** Logs a failure that nothing else handled, and leaves its reply in the channel. */
  private static ReplyKind fail(Channel channel, Throwable failure) {
    Threads.report("A call failed.", failure);
    return fail(channel);
  }

  /** Leaves a failure's reply in the channel, without allocating. */
  static ReplyKind fail(Channel channel) {
    channel.outgoing.size = 0;
    channel.outgoing.append(FAILURE);
    return FAILED;
  }

  private ReplyKind conclude() {
    while (awaited instanceof CompletableFuture && ((CompletableFuture<?>) awaited).isDone()) {
      CompletionStage<?> done = awaited;
      awaited = null;
      done.whenComplete(nextStep);
    }
    if (awaited != null) {
      suspend();
      return null;
    }
    if (replyKind == null) {
      throw new IllegalStateException("The operation ended with no reply.");
    }
    return replyKind;
  }

  private void suspend() {
    CompletionStage<?> stage = awaited;
    awaited = null;
    exchange = null;
    channel.outgoing.recycle();
    channel = null;
    // The completing thread is the host's, and has thread-locals of its own that hooks would upset.
    stage.whenComplete(
        (result, failure) -> {
          try {
            server.execute(() -> resume(result, failure));
          } catch (IllegalStateException closed) {
            Log.MAIN.warn("A call ended after its server had closed; its result is dropped.");
          } catch (Throwable heapIsFull) {
            // Not only OutOfMemoryError: JDK 8 wraps it if it meets a lambda's first use.
            server.control.fail(job);
          }
        });
  }

  private void resume(Object result, Throwable failure) {
    try {
      carryOn(result, failure);
    } catch (Throwable heapIsFull) {
      server.control.fail(job);
    }
  }

  private void carryOn(Object result, Throwable failure) {
    Channel own = new Channel();
    channel = own;
    ReplyKind kind;
    try (AutoCloseable fenced = server.fence.get()) {
      nextStep.accept(result, failure);
      kind = conclude();
    } catch (Throwable unhandled) {
      kind = fail(own, unhandled);
    }
    if (kind != null) {
      own.send(Request.FINISH, kind.ordinal(), server.handle, job);
    }
  }

  /** Runs {@code step} once the stage is complete, and holds no thread until then. */
  void resumeAfter(CompletionStage<?> stage, BiConsumer<Object, Throwable> step) {
    awaited = stage;
    nextStep = step;
  }

  boolean hasReply() {
    return replyKind != null;
  }

  void discardReply() {
    replyKind = null;
  }

  @Override
  public byte[] input() {
    return channel.bytes();
  }

  @Override
  public int inputStart() {
    return channel.start();
  }

  @Override
  public int inputEnd() {
    return channel.end();
  }

  @Override
  public Object inputJson() {
    return Json.read(channel.payload());
  }

  @Override
  public String callerName() {
    return callerName.isEmpty() ? null : callerName;
  }

  @Override
  public String traceParent() {
    return traceParent.isEmpty() ? null : traceParent;
  }

  @Override
  public McpContext context() {
    if (context == null) {
      context = server.contexts.apply(this);
    }
    return context;
  }

  @Override
  public Object query(Object question) {
    Channel own = new Channel();
    own.outgoing.append(Json.write(question));
    boolean answered = own.send(Request.QUERY, 0, server.handle, job) == Kind.DONE;
    return answered && own.start() < own.end() ? Json.read(own.payload()) : null;
  }

  @Override
  public boolean sendRows() {
    Channel own = Channel.lending(channel.outgoing);
    return own.send(Request.ROWS, 0, server.handle, job) == Kind.DONE && own.number() != 0;
  }

  @Override
  public Kind sendFileRequest(Channel own) {
    return own.send(Request.FILE, 0, server.handle, job);
  }

  @Override
  public Outcome exchange(byte[] plan, byte[] request) {
    Channel own = new Channel();
    own.putField(plan);
    own.outgoing.append(request);
    own.send(Request.ENDPOINT, 0, server.handle, job);
    return new Outcome(ReplyKind.values()[(int) own.expectDone().number()], own.payload());
  }

  @Override
  public void execute(Runnable task) {
    server.execute(task);
  }

  @Override
  public HostExchange exchange() {
    return exchange;
  }

  @Override
  public <T> T attached(Class<T> key) {
    return attachments == null ? null : key.cast(attachments.get(key));
  }

  @Override
  public <T> void attach(Class<T> key, T value) {
    if (attachments == null) {
      attachments = new HashMap<>();
    }
    attachments.put(key, value);
  }

  @Override
  public Buffer reply(ReplyKind kind) {
    replyKind = kind;
    channel.outgoing.size = 0;
    channel.outgoing.budget = this;
    return channel.outgoing;
  }

  /** Takes more of the caller's memory for the reply. */
  @Override
  public void accept(long bytes) {
    if (!server.control.hold(job, bytes)) {
      throw new ToolException(NO_MEMORY);
    }
  }
}
