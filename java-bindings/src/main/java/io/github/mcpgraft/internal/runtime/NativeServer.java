package io.github.mcpgraft.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.LoadedCopies;
import io.github.mcpgraft.internal.bridge.NativeLog;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Engine;
import io.github.mcpgraft.internal.call.HostExchange;
import io.github.mcpgraft.internal.call.Operations;
import io.github.mcpgraft.internal.call.RunningServer;
import io.github.mcpgraft.internal.spec.ServerSpec;
import io.github.mcpgraft.internal.spec.TransportSpec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/** The life of one server in the native library: opened, started, drained, closed. */
public final class NativeServer implements Engine, RunningServer {
  /** How long threads that have nothing left to do get to end. */
  private static final long EXIT_NANOS = TimeUnit.SECONDS.toNanos(2);

  private enum State {
    REGISTERED,
    SERVING,
    CLOSING
  }

  final long handle;
  final Operations operations;
  final Supplier<AutoCloseable> fence;
  final Function<Call, McpContext> contexts;
  final ControlChannel control;
  final Lanes lanes = new Lanes(this);

  private final ServerSpec spec;
  private final List<Runnable> onClose;
  private final Workers workers = new Workers(this);
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile State state = State.REGISTERED;
  private volatile int port;
  private Thread shutdownHook;
  private Thread keeper;

  /**
   * Opens an engine with an empty catalogue.
   *
   * @param fence entered before any operation; closing it takes back what that left on the thread
   * @param onClose run once the server has closed
   * @throws IllegalArgumentException if the engine refuses the settings, with one problem a line
   */
  public NativeServer(
      ServerSpec spec,
      Map<String, Object> settings,
      Operations operations,
      Supplier<AutoCloseable> fence,
      Function<Call, McpContext> contexts,
      List<Runnable> onClose) {
    this.spec = spec;
    this.operations = operations;
    this.fence = fence;
    this.contexts = contexts;
    this.onClose = onClose;
    handle = Channel.ask(Request.OPEN, 0, 0, Json.write(settings)).number();
    control = new ControlChannel(handle);
    NativeCall.prepare();
    LoadedCopies.countServer(1);
  }

  @Override
  public synchronized void start() {
    if (state == State.CLOSING) {
      throw new IllegalStateException("The MCP server is closed. Register a new one.");
    }
    if (state == State.SERVING) {
      return;
    }
    try {
      port = (int) Channel.ask(Request.START, handle).number();
    } catch (IllegalArgumentException refusal) {
      throw new IllegalStateException(refusal.getMessage());
    }
    state = State.SERVING;
    workers.add();
    // A container decides for itself when to stop, and a hook would pin the application's loader.
    if (spec.transport.type != TransportSpec.Type.CONTAINER) {
      keeper = Threads.create("keeper", false, this::awaitClose);
      keeper.start();
      shutdownHook = Threads.create("shutdown", false, this::close);
      Runtime.getRuntime().addShutdownHook(shutdownHook);
    }
  }

  @Override
  public int port() {
    return port;
  }

  boolean isServing() {
    return state == State.SERVING;
  }

  @Override
  public void serve(HostExchange exchange) throws IOException {
    if (state == State.REGISTERED) {
      Refusal.send(exchange, 503, "The MCP server is registered, but start() has not been called.");
    } else {
      lanes.serve(exchange);
    }
  }

  @Override
  public Object command(String name, Map<String, Object> arguments) {
    Channel channel = new Channel();
    channel.putField(name.getBytes(UTF_8));
    channel.outgoing.append(Json.write(arguments));
    channel.send(Request.COMMAND, 0, handle, 0);
    return Json.read(channel.expectDone().payload());
  }

  @Override
  public void execute(Runnable task) {
    workers.execute(task);
  }

  @Override
  public void close() {
    if (workers.includesThisThread() || lanes.includesThisThread()) {
      // The drain would wait for the very call that asks for it.
      Threads.create("closer", false, this::close).start();
      return;
    }
    boolean first;
    synchronized (this) {
      first = state != State.CLOSING;
      state = State.CLOSING;
    }
    if (first) {
      shutDown();
    }
    awaitClose();
  }

  private void shutDown() {
    try {
      long grace = spec.shutdownGrace.toMillis();
      if (Channel.ask(Request.DRAIN, handle, grace, new byte[0]).number() == 0) {
        Log.MAIN.warn(
            "Closing with calls still running after "
                + grace
                + " ms; they are answered with an error.");
      }
      long deadline = System.nanoTime() + EXIT_NANOS;
      while (!lanes.allAnswered() && System.nanoTime() < deadline) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
      }
    } finally {
      release();
    }
  }

  private void release() {
    try {
      Channel.ask(Request.CLOSE, handle);
      lanes.endDetached();
      workers.join(System.nanoTime() + EXIT_NANOS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      try {
        onClose.forEach(Runnable::run);
        NativeLog.collect();
        removeShutdownHook();
      } finally {
        LoadedCopies.countServer(-1);
        closed.countDown();
      }
    }
  }

  private void removeShutdownHook() {
    try {
      if (shutdownHook != null) {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      }
    } catch (IllegalStateException ignored) {
      // The JVM is shutting down already.
    }
  }

  /** Blocks until the server has closed, or this thread is interrupted. */
  public void awaitClose() {
    try {
      closed.await();
      if (keeper != null && keeper != Thread.currentThread()) {
        keeper.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
