package io.github.mcpgraft.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.internal.Json;
import java.util.Map;

/** The engine's work on the files that operators write. */
public final class NativeDocuments {
  private NativeDocuments() {}

  /**
   * Runs one of the jobs in {@code documents.rs} on a file's bytes.
   *
   * @throws IllegalArgumentException if the engine refuses it
   */
  public static Map<String, Object> process(String job, Object arguments, byte[] file) {
    Channel channel = new Channel();
    channel.putField(job.getBytes(UTF_8));
    channel.putField(Json.write(arguments));
    channel.outgoing.append(file);
    channel.send(Request.DOCUMENT, 0, 0, 0);
    return Json.asObject(Json.read(channel.expectDone().payload()));
  }
}
