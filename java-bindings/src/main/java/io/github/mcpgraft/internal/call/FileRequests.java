package io.github.mcpgraft.internal.call;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Kind;

/** Asks the engine about a running call's files. Its {@code CallFiles} lists what can be asked. */
public final class FileRequests {
  private final Call call;
  private final Channel channel = new Channel();

  public FileRequests(Call call) {
    this.call = call;
  }

  /**
   * Makes a request, and gives the channel that holds its answer until the next.
   *
   * @throws ToolException if it is refused
   */
  public Channel send(Object request) {
    return send(request, new byte[0], 0);
  }

  Channel send(Object request, byte[] bytes, int length) {
    channel.putField(Json.write(request));
    System.arraycopy(bytes, 0, channel.outgoing.reserve(length), channel.outgoing.size, length);
    channel.outgoing.size += length;
    if (call.sendFileRequest(channel) != Kind.DONE) {
      throw new ToolException(channel.text());
    }
    return channel;
  }
}
