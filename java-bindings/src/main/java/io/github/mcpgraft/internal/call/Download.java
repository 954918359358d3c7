package io.github.mcpgraft.internal.call;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The file that a call gives its caller, on its way to the engine's disk. It can be described until
 * its first chunk is full, as a response can.
 */
public final class Download extends OutputStream {
  /** How many bytes cross at once. */
  public static final int CHUNK = 64 << 10;

  private final Call call;
  private final Map<String, Object> description;
  private FileRequests requests;
  private byte[] chunk;
  private int count;
  private long sent;

  /** Kept, since old code catches whatever its writing throws. */
  private ToolException refusal;

  /** A file that gets no name of its own is called after {@code stem}. */
  public Download(Call call, String stem) {
    this.call = call;
    description = Json.object("stem", stem);
  }

  /** Takes what its HTTP headers say, which are asked for in lower case. */
  public void describe(UnaryOperator<String> headers) {
    description.put("contentType", headers.apply("content-type"));
    description.put("contentEncoding", headers.apply("content-encoding"));
    description.put("disposition", headers.apply("content-disposition"));
    String length = String.valueOf(headers.apply("content-length")).trim();
    description.put("size", length.matches("\\d{1,18}") ? Long.valueOf(length) : null);
  }

  /** Whether anything has been written. */
  public boolean hasBytes() {
    return sent + count > 0;
  }

  /** The name to use if the headers give none. It may be null. */
  public void name(String name) {
    description.put("name", name);
  }

  /** Says how large it will be, so that a refusal need not wait for the bytes. */
  public void expect(long size) {
    description.put("size", size);
  }

  /** Drops all that has been written. */
  public void reset() {
    count = 0;
    sent = 0;
  }

  @Override
  public void write(int value) {
    makeRoom();
    chunk[count++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    for (int done = 0; done < length; ) {
      int part = Math.min(length - done, makeRoom());
      System.arraycopy(bytes, start + done, chunk, count, part);
      count += part;
      done += part;
    }
  }

  /** Writes all of a stream, and closes that. */
  public void drain(InputStream source) throws IOException {
    try (InputStream in = source) {
      for (int read = 0; read >= 0; ) {
        count += read;
        int room = makeRoom();
        read = in.read(chunk, count, room);
      }
    }
  }

  private int makeRoom() {
    if (chunk == null) {
      chunk = new byte[CHUNK];
      requests = new FileRequests(call);
    } else if (count == CHUNK) {
      send();
    }
    return CHUNK - count;
  }

  private void send() {
    if (refusal == null) {
      try {
        requests.send(sent > 0 ? "write" : Json.object("begin", description), chunk, count);
        sent += count;
        count = 0;
        return;
      } catch (ToolException refused) {
        refusal =
            new ToolException("The method ran, but its file was not kept. " + refused.getMessage());
      }
    }
    throw refusal;
  }

  /**
   * Ends the file, and replies with its link.
   *
   * @param revealed the names whose values its text may show; null if it may show anything
   */
  public void reply(Collection<String> revealed) {
    makeRoom();
    send();
    long expected = description.get("size") == null ? 0 : (Long) description.get("size");
    if (sent < expected) {
      throw new ToolException(
          "The method ran, but its file broke off after " + sent + " of " + expected + " bytes.");
    }
    Object finish = Collections.singletonMap("finish", Json.object("revealed", revealed));
    call.reply(Call.ReplyKind.JSON).append(requests.send(finish).payload());
  }
}
