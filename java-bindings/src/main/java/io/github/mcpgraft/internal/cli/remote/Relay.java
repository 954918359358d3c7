package io.github.mcpgraft.internal.cli.remote;

import io.github.mcpgraft.internal.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Passes messages between stdio and Streamable HTTP, byte for byte. Every request gets a reply. */
final class Relay {
  private static final int MAX_OPEN_REQUESTS = 256;
  private static final int RESUMPTIONS = 3;
  private static final long RETRY_MILLIS = 1000;
  private static final long LAST_REPLIES_SECONDS = 60;
  private static final int INVALID_REQUEST = -32600;
  private static final int INTERNAL_ERROR = -32603;

  private final Remote remote;
  private final PrintStream out;
  private final MirroredHeaders mirrored = new MirroredHeaders();
  private final Map<Object, Exchange> open = new ConcurrentHashMap<>();
  private final Semaphore room = new Semaphore(MAX_OPEN_REQUESTS);
  private final AtomicBoolean listening = new AtomicBoolean();
  private final Executor threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "mcp-graft-relay");
            thread.setDaemon(true);
            return thread;
          });

  Relay(Remote remote, PrintStream out) {
    this.remote = remote;
    this.out = out;
  }

  /** Returns once input has ended and the pending replies are written. */
  void run(Lines input) throws IOException, InterruptedException {
    while (true) {
      try {
        byte[] line = input.next();
        if (line == null) {
          break;
        }
        if (line.length > 0) {
          relay(new Exchange(line));
        }
      } catch (Lines.TooLong tooLong) {
        fail(null, INVALID_REQUEST, tooLong.getMessage());
      }
    }
    for (Exchange exchange : open.values()) {
      if ("subscriptions/listen".equals(exchange.method)) {
        exchange.cancel();
      }
    }
    room.tryAcquire(MAX_OPEN_REQUESTS, LAST_REPLIES_SECONDS, TimeUnit.SECONDS);
    remote.endSession();
  }

  private void relay(Exchange exchange) {
    if ("notifications/cancelled".equals(exchange.method)) {
      Object id = Messages.at(exchange.message, "params", "requestId");
      Exchange cancelled = id == null ? null : open.get(id);
      if (cancelled != null && cancelled.cancel()) {
        return;
      }
    }
    if ("initialize".equals(exchange.method)) {
      remote.endSession();
      exchange.send();
    } else if (exchange.id == null && !(exchange.message instanceof List)) {
      // What needs no reply is quick, and later requests may depend on it.
      exchange.send();
    } else if (room.tryAcquire()) {
      Object key = exchange.id == null ? exchange : exchange.id;
      open.put(key, exchange);
      threads.execute(
          () -> {
            try {
              exchange.send();
            } finally {
              open.remove(key, exchange);
              exchange.leave();
            }
          });
    } else {
      exchange.refuse(MAX_OPEN_REQUESTS + " requests are open already. Try again later.");
    }
    if ("notifications/initialized".equals(exchange.method) && !listening.getAndSet(true)) {
      threads.execute(this::relayNotices);
    }
  }

  /** Keeps the session's stream open across restarts of the service, unless it offers none. */
  private void relayNotices() {
    String lastEventId = null;
    do {
      try (Answer answer = remote.listen(lastEventId)) {
        if (!answer.isStream() && answer.status < 500 && answer.status != 429) {
          return;
        }
        for (byte[] notice; answer.isStream() && (notice = answer.next()) != null; ) {
          write(notice);
          lastEventId = answer.lastEventId;
        }
      } catch (IOException down) {
        // The client hears of it with its next request.
      }
    } while (pause());
  }

  private static boolean pause() {
    try {
      Thread.sleep(RETRY_MILLIS);
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }

  private void fail(Object id, int code, String reason) {
    Map<String, Object> reply =
        Json.object(
            "jsonrpc", "2.0", "id", id, "error", Json.object("code", code, "message", reason));
    write(Json.write(reply));
  }

  private synchronized void write(byte[] message) {
    if (message.length > 0) {
      out.write(message, 0, message.length);
      out.write('\n');
      out.flush();
    }
  }

  /** One line from the client, and all that comes back for it. */
  private final class Exchange {
    private final byte[] line;
    private final Object message;
    private final String method;

    /** Null unless this is a request. */
    private final Object id;

    private final Map<String, String> headers;
    private final AtomicBoolean left = new AtomicBoolean();
    private volatile HttpURLConnection connection;
    private volatile boolean cancelled;
    private boolean answered;

    Exchange(byte[] line) {
      this.line = line;
      message = Messages.parse(line);
      method = Messages.text(message, "method");
      id = method == null ? null : Messages.at(message, "id");
      headers = mirrored.of(message);
    }

    void send() {
      try {
        connection = remote.open("POST", headers);
        String resumeFrom = isCutOff() ? null : pass(remote.post(connection, line));
        for (int i = 0; i < RESUMPTIONS && resumeFrom != null && isWaiting() && pause(); i++) {
          resumeFrom = pass(remote.listen(resumeFrom));
        }
        if (isWaiting()) {
          refuse("The server ended its answer early. The call may have run.");
        }
      } catch (IOException failure) {
        boolean unsent = failure instanceof ConnectException;
        refuse(remote.explain(failure) + (unsent ? " Is it running?" : " The call may have run."));
      }
    }

    /** Writes the messages of a response, and returns the id to resume it from, if any. */
    private String pass(Answer response) throws IOException {
      try (Answer answer = response) {
        byte[] next = answer.next();
        if (!answer.isStream() && !isReply(answer, next)) {
          refuse(answer.explain(next));
          return null;
        }
        for (; next != null && !cancelled; next = answered ? null : answer.next()) {
          note(Messages.parse(next));
          write(next);
        }
      } catch (IOException broken) {
        if (response.lastEventId == null) {
          throw broken;
        }
      }
      return response.lastEventId;
    }

    /** A refusal from before the body was read names no request, so a client would wait on. */
    private boolean isReply(Answer answer, byte[] body) {
      Object reply = body == null ? null : Messages.parse(body);
      if (id != null) {
        return Messages.answers(reply, id);
      }
      return answer.status == 202
          || reply instanceof List
          || (method == null && Messages.at(reply, "jsonrpc") != null);
    }

    private void note(Object reply) {
      if (id != null && Messages.answers(reply, id)) {
        answered = true;
        if (method.equals("initialize")) {
          remote.agree(reply);
        } else if (method.equals("tools/list")) {
          mirrored.learn(reply);
        }
      }
    }

    private boolean isWaiting() {
      return id != null && !answered && !cancelled;
    }

    void refuse(String reason) {
      if (cancelled || answered) {
        return;
      }
      answered = true;
      System.err.println("stdio: " + reason);
      for (Object part :
          message instanceof List ? Messages.list(message) : Collections.singleton(message)) {
        if (Messages.at(part, "method") != null && Messages.at(part, "id") != null) {
          fail(Messages.at(part, "id"), INTERNAL_ERROR, reason);
        }
      }
    }

    /** Returns whether hanging up is all it takes, as it is since revision 2026-07-28. */
    boolean cancel() {
      cancelled = true;
      leave();
      HttpURLConnection sent = connection;
      if (isCutOff() && sent != null) {
        // This waits for a reader that is inside a stream, until the next heartbeat.
        threads.execute(sent::disconnect);
      }
      return isCutOff();
    }

    private boolean isCutOff() {
      return cancelled && !headers.isEmpty();
    }

    void leave() {
      if (!left.getAndSet(true)) {
        room.release();
      }
    }
  }
}
