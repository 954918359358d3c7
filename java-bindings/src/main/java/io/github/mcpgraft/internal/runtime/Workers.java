package io.github.mcpgraft.internal.runtime;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Kind;
import io.github.mcpgraft.internal.bridge.NativeLog;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.internal.call.Call.ReplyKind;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads that wait in the engine for work. The engine says when to add one or to end one. */
final class Workers {
  private final NativeServer server;
  private final ClassLoader applicationLoader = Thread.currentThread().getContextClassLoader();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger lastNumber = new AtomicInteger();

  Workers(NativeServer server) {
    this.server = server;
  }

  /** Starts a worker, and as many more as the engine asks for. */
  void add() {
    Channel seated;
    do {
      seated = Channel.ask(Request.NEW_WORKER, server.handle);
      start(seated.number());
    } while (seated.flag());
  }

  private void start(long lane) {
    Thread thread = null;
    try {
      // A daemon, since a thread in native code ignores interrupts and would hold the JVM open.
      thread = Threads.create("worker-" + lastNumber.incrementAndGet(), true, new Worker(lane));
      thread.setContextClassLoader(applicationLoader);
      threads.add(thread);
      thread.start();
    } catch (RuntimeException | Error failure) {
      server.control.send(Request.RELEASE, lane);
      if (thread != null) {
        threads.remove(thread);
      }
      throw failure;
    }
  }

  void execute(Runnable task) {
    tasks.add(task);
    if (!server.control.send(Request.HOST_TASK, server.handle)) {
      tasks.remove(task);
      throw new IllegalStateException("The MCP server is closed.");
    }
  }

  boolean includesThisThread() {
    return threads.contains(Thread.currentThread());
  }

  /** Waits for the workers to end, until a time by {@link System#nanoTime}. */
  void join(long deadline) throws InterruptedException {
    for (Thread thread : threads) {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
    }
    tasks.clear();
  }

  private final class Worker implements Runnable {
    private final long lane;
    private final Channel channel = new Channel();
    private long finishedJob;
    private ReplyKind reply;
    private boolean owesReply;

    Worker(long lane) {
      this.lane = lane;
    }

    @Override
    public void run() {
      Thread thread = Thread.currentThread();
      boolean retired = false;
      while (!retired) {
        try {
          retired = !step();
        } catch (Throwable failure) {
          recover(failure);
        }
        // What one call did to the thread must not reach the next.
        Thread.interrupted();
        thread.setContextClassLoader(applicationLoader);
      }
      if (channel.send(Request.RELEASE, lane) == Kind.DONE && server.isServing()) {
        threads.remove(thread);
      }
    }

    /** Never throws. With the heap full, even the first use of a string constant can. */
    private void recover(Throwable failure) {
      if (owesReply) {
        owesReply = false;
        finishedJob = channel.number();
        reply = NativeCall.fail(channel);
      }
      try {
        Threads.report("A worker failed, and goes on.", failure);
      } catch (Throwable heapIsFull) {
        // The worker matters more than its report.
      }
    }

    private boolean step() {
      long job = reply == null ? 0 : finishedJob;
      int detail = reply == null ? 0 : reply.ordinal();
      reply = null;
      if (channel.outgoing.bytes.length > Buffer.KEPT_SIZE) {
        // The wait for work would keep its argument on the heap, long after the budget had let go.
        channel.send(Request.FINISH, detail, server.handle, job);
        return true;
      }
      try {
        channel.send(Request.NEXT, detail, lane, job);
      } finally {
        // The answer's header has come even if the heap had no room for the job's input.
        owesReply = channel.kind() == Kind.JOB;
      }
      if (channel.flag()) {
        addColleague();
      }
      switch (channel.kind()) {
        case JOB:
          finishedJob = channel.number();
          reply = NativeCall.run(server, channel, null);
          owesReply = false;
          return true;
        case PUMP:
          server.lanes.pump(channel.number(), channel);
          return true;
        case HOST_TASK:
          tasks.remove().run();
          return true;
        case CLOSE:
          server.close();
          return true;
        case LOG:
        case FAULT:
          NativeLog.collect();
          return true;
        default:
          return false;
      }
    }

    private void addColleague() {
      try {
        add();
      } catch (Throwable failure) {
        if (server.isServing()) {
          Threads.report("Cannot start another worker; calls wait for those that run.", failure);
        }
      }
    }
  }
}
