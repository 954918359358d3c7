package io.github.mcpgraft.internal.runtime;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Kind;
import io.github.mcpgraft.internal.bridge.Request;

/**
 * Brief requests from any thread, on a channel made in advance: giving a permit or a thread back
 * must work when the heap is full.
 */
final class ControlChannel {
  private final long server;
  private final Channel channel = new Channel();

  ControlChannel(long server) {
    this.server = server;
  }

  /** Makes a request that takes nothing but a handle, and tells whether that was still open. */
  synchronized boolean send(Request request, long handle) {
    return channel.send(request, handle) == Kind.DONE;
  }

  /** Ends a job that can get no proper reply. */
  synchronized void fail(long job) {
    channel.send(Request.FINISH, NativeCall.fail(channel).ordinal(), server, job);
  }

  /**
   * Asks for more of the caller's memory, for a job's result or a lane's body. For a lane, no bytes
   * ask that its thread may stay with a stream.
   */
  synchronized boolean hold(long jobOrLane, long bytes) {
    channel.outgoing.append(Json.write(Json.object("hold", bytes)));
    channel.send(Request.QUERY, 0, server, jobOrLane);
    return !"false".equals(channel.text());
  }
}
