package io.github.mcpgraft.internal.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Kind;
import io.github.mcpgraft.internal.bridge.NativeLog;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.internal.call.Call.ReplyKind;
import io.github.mcpgraft.internal.call.HostExchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;

/**
 * Carries one container request at a time through the engine, on the request thread. While that
 * thread runs a tool, or after it has left, workers pump the response under this object's lock.
 */
final class Lane {
  final long id;

  /** The same, boxed while the heap has room. */
  final Long key;

  private final NativeServer server;
  private final BiConsumer<String, String> headerSink = this::putHeader;
  private final LongConsumer bodyBudget = this::holdForBody;
  private Channel channel = new Channel();
  private volatile Thread thread;
  private HostExchange exchange;
  private boolean begun;
  private boolean streaming;
  private boolean detached;
  private boolean holdsThread;

  Lane(NativeServer server, long id) {
    this.server = server;
    this.id = id;
    key = id;
  }

  void serve(HostExchange request) throws IOException {
    thread = Thread.currentThread();
    synchronized (this) {
      exchange = request;
      begun = false;
      streaming = false;
    }
    boolean sound = false;
    try {
      converse(request);
      sound = true;
    } finally {
      leave(sound);
    }
  }

  private void converse(HostExchange request) throws IOException {
    channel.putLatin1(request.method());
    channel.putLatin1(request.uri());
    channel.putLatin1(request.endpoint());
    channel.putLatin1(request.peer());
    request.headers(headerSink);
    Kind kind = channel.send(Request.BEGIN, 0, id, 0);
    boolean needsThread = true;
    while (true) {
      switch (kind) {
        case READ_BODY:
          channel.outgoing.budget = bodyBudget;
          RequestBody outcome =
              RequestBody.read(request, channel.number(), channel.flag(), channel.outgoing);
          kind = channel.send(Request.BODY, outcome.ordinal(), id, 0);
          continue;
        case JOB:
          long job = channel.number();
          boolean mayBeFollowed = channel.flag();
          ReplyKind reply = NativeCall.run(server, channel, request);
          // With the flag set, Tomcat would close the connection instead of writing to it.
          Thread.interrupted();
          needsThread = reply != null || mayBeFollowed;
          synchronized (this) {
            kind = reply != null ? channel.send(Request.NEXT, reply.ordinal(), id, job) : next();
          }
          continue;
        case BEGIN:
          if (channel.flag() && !detach(request) && !holdThread()) {
            channel.send(Request.END, id);
            Refusal.send(request, 503, tooManyStreams());
            return;
          }
          if (detached) {
            return;
          }
          break;
        case PENDING:
          // A call that may run again keeps its thread, and so its identity.
          boolean mayStay = needsThread && (!begun || holdThread());
          if (!mayStay && detach(request)) {
            return;
          }
          if (!mayStay && needsThread) {
            throw new IOException(tooManyStreams());
          }
          channel.send(Request.WAIT, id);
          kind = next();
          continue;
        default:
          break;
      }
      if (!write(channel)) {
        return;
      }
      kind = next();
    }
  }

  private Kind next() {
    return channel.send(Request.NEXT, id);
  }

  private void putHeader(String name, String value) {
    channel.putLatin1(name);
    channel.putLatin1(value);
  }

  private boolean holdThread() {
    holdsThread = holdsThread || server.control.hold(id, 0);
    return holdsThread;
  }

  /** The engine knows that it refused, and tells the client so. */
  private void holdForBody(long bytes) {
    if (!server.control.hold(id, bytes)) {
      throw new UncheckedIOException(new IOException("No memory is left for this body."));
    }
  }

  private static String tooManyStreams() {
    return "This caller has its share of the streams that may hold a container thread. Close one, or"
        + " mark the MCP servlet and every filter in front of it as async-supported.";
  }

  /** Hands the response to the workers, with its head if that is what the channel holds. */
  private synchronized boolean detach(HostExchange request) throws IOException {
    if (!request.detach(this::endIfDetached)) {
      return false;
    }
    detached = true;
    write(channel);
    channel.send(Request.DETACH, id);
    // A stream's first event is ready at once. Were a worker to write it, and fail, before this
    // thread has left Tomcat, Tomcat would log an error.
    channel.send(Request.PUMP, id);
    if (!write(channel)) {
      endIfDetached();
    }
    return true;
  }

  /** Writes what the engine answered, and tells whether the response goes on. */
  private boolean write(Channel from) throws IOException {
    switch (from.kind()) {
      case RESPOND:
        writeHead(from);
        exchange.writeWhole(from.bytes(), from.start(), from.end() - from.start());
        return false;
      case BEGIN:
        writeHead(from);
        exchange.writePart(from.bytes(), 0, 0);
        return true;
      case WRITE:
        exchange.writePart(from.bytes(), from.start(), from.end() - from.start());
        return true;
      case PENDING:
        return true;
      case END:
        return false;
      default:
        abort(from);
        NativeLog.collect();
        return false;
    }
  }

  /** Under the lock, since a worker may be pumping the engine's own word of the same failure. */
  private synchronized void abort(Channel from) throws IOException {
    Kind kind = from.kind();
    String reason = from.text();
    from.send(Request.END, id);
    if (!begun) {
      begun = true;
      Refusal.send(exchange, kind == Kind.REFUSED ? 400 : kind == Kind.CLOSED ? 503 : 500, reason);
    } else if (kind == Kind.FAULT && streaming) {
      Refusal.endStream(exchange, reason);
    }
  }

  private void writeHead(Channel from) {
    begun = true;
    streaming = from.kind() == Kind.BEGIN;
    exchange.status((int) from.number());
    for (int headers = from.takeInt(); headers > 0; headers--) {
      exchange.header(from.takeField(ISO_8859_1), from.takeField(ISO_8859_1));
    }
  }

  private void leave(boolean sound) {
    thread = null;
    holdsThread = false;
    if (!sound && channel.kind() == Kind.JOB) {
      // The heap had no room for the job's input. Its permit must still come back.
      server.control.fail(channel.number());
    }
    synchronized (this) {
      if (detached) {
        // An idle stream should not keep buffers.
        channel = null;
        if (!sound) {
          endIfDetached();
        }
        return;
      }
      exchange = null;
    }
    if (sound) {
      server.lanes.giveBack(this);
    } else {
      server.lanes.discard(this);
    }
  }

  synchronized void pump(Channel from) {
    if (exchange == null) {
      return;
    }
    try {
      while (from.send(Request.PUMP, id) != Kind.PENDING) {
        if (!write(from)) {
          if (from.kind() == Kind.RESPOND && !detached) {
            // The request thread is still in its tool, and the container would flush only after it.
            exchange.writePart(from.bytes(), 0, 0);
          }
          endIfDetached();
          return;
        }
      }
    } catch (IOException | Error partLost) {
      from.send(Request.END, id);
      endIfDetached();
    }
  }

  synchronized void endIfDetached() {
    if (detached && exchange != null) {
      HostExchange ended = exchange;
      exchange = null;
      server.lanes.discard(this);
      ended.complete();
    }
  }

  boolean runsOnThisThread() {
    return thread == Thread.currentThread();
  }
}
