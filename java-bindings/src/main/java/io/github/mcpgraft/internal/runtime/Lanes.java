package io.github.mcpgraft.internal.runtime;

import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Request;
import io.github.mcpgraft.internal.call.HostExchange;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The lanes through which container threads reach one server. */
final class Lanes {
  private static final int MAX_SPARE = 32;

  private final NativeServer server;
  private final Map<Long, Lane> byId = new ConcurrentHashMap<>();
  private final Deque<Lane> spare = new ArrayDeque<>();

  Lanes(NativeServer server) {
    this.server = server;
  }

  void serve(HostExchange exchange) throws IOException {
    Lane lane;
    synchronized (spare) {
      lane = spare.poll();
    }
    if (lane == null) {
      try {
        lane = new Lane(server, Channel.ask(Request.NEW_LANE, server.handle).number());
      } catch (IllegalStateException closed) {
        Refusal.send(exchange, 503, closed.getMessage());
        return;
      }
      byId.put(lane.key, lane);
    }
    lane.serve(exchange);
  }

  void giveBack(Lane lane) {
    synchronized (spare) {
      if (spare.size() < MAX_SPARE) {
        spare.push(lane);
        return;
      }
    }
    discard(lane);
  }

  void discard(Lane lane) {
    server.control.send(Request.RELEASE, lane.id);
    byId.remove(lane.key);
  }

  void pump(long id, Channel channel) {
    Lane lane = byId.get(id);
    if (lane != null) {
      lane.pump(channel);
    }
  }

  boolean includesThisThread() {
    return byId.values().stream().anyMatch(Lane::runsOnThisThread);
  }

  boolean allAnswered() {
    synchronized (spare) {
      return spare.size() == byId.size();
    }
  }

  /** Ends the responses that outlived their request threads. */
  void endDetached() {
    byId.values().forEach(Lane::endIfDetached);
  }
}
