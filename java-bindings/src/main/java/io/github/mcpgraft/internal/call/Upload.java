package io.github.mcpgraft.internal.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bridge.Channel;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;

/** A file that a caller has passed to a call. It can be read until the call ends. */
public final class Upload {
  private static final String NO_MEMORY =
      "This caller lacks the memory to hold the whole file (maxMemoryBytes). Send a smaller one.";

  public final String name;
  public final String contentType;
  public final long size;

  private final Call call;
  private final Object number;
  private boolean held;

  private Upload(Call call, Map<String, Object> opened) {
    this.call = call;
    number = opened.get("file");
    name = (String) opened.get("name");
    contentType = (String) opened.get("contentType");
    size = ((Number) opened.get("size")).longValue();
  }

  /**
   * The file that an argument names.
   *
   * @throws ToolException unless it is a {@code data:} URL, or the id of one of the caller's files
   */
  public static Upload open(Call call, String argument) {
    byte[] text = argument.getBytes(UTF_8);
    Channel answer = new FileRequests(call).send("open", text, text.length);
    return new Upload(call, Json.asObject(Json.read(answer.payload())));
  }

  /** Its bytes from the start. The stream need not be closed. */
  public InputStream stream() {
    return new Chunks();
  }

  /** All of its bytes, whose memory is charged to the caller. */
  public byte[] bytes() throws IOException {
    held = held || (size < 1 << 30 && !Boolean.FALSE.equals(call.query(Json.object("hold", size))));
    if (!held) {
      throw new ToolException(NO_MEMORY);
    }
    byte[] all = new byte[(int) size];
    InputStream in = stream();
    for (int done = 0; done < all.length; ) {
      done += in.read(all, done, all.length - done);
    }
    return all;
  }

  /** Writes it to a file of the host's. */
  public void saveAs(Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target)) {
      byte[] chunk = new byte[Download.CHUNK];
      InputStream in = stream();
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        out.write(chunk, 0, count);
      }
    }
  }

  /** A copy that the method may change or move. Otherwise it is deleted when the call ends. */
  public Path copy() {
    Channel answer = new FileRequests(call).send(Json.object("copy", Json.object("file", number)));
    Path copy = Paths.get((String) Json.read(answer.payload()));
    // The engine puts _ before a name that means a device to Windows.
    boolean mayBeDevice =
        File.separatorChar != '/' && copy.getFileName().toString().startsWith("_");
    try {
      return mayBeDevice ? copy : Files.move(copy, copy.resolveSibling(name));
    } catch (InvalidPathException | IOException notOnThisSystem) {
      return copy;
    }
  }

  private final class Chunks extends InputStream {
    private final FileRequests requests = new FileRequests(call);
    private byte[] chunk;
    private int start;
    private int end;

    /** How many of the file's bytes lie before {@link #end}. */
    private long fetched;

    private boolean hasMore() throws IOException {
      if (start == end && fetched < size) {
        try {
          Channel answer =
              requests.send(Json.object("read", Json.object("file", number, "offset", fetched)));
          chunk = answer.bytes();
          start = answer.start();
          end = answer.end();
          fetched += end - start;
        } catch (ToolException refusal) {
          throw new IOException(refusal.getMessage());
        }
      }
      return start < end;
    }

    @Override
    public int read() throws IOException {
      return hasMore() ? chunk[start++] & 0xff : -1;
    }

    /** It fills the array, since much old code reads {@link #available} bytes just once. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int done = 0;
      while (done < length && hasMore()) {
        int count = Math.min(length - done, end - start);
        System.arraycopy(chunk, start, into, offset + done, count);
        start += count;
        done += count;
      }
      return done == 0 && length > 0 ? -1 : done;
    }

    @Override
    public int available() {
      return (int) Math.min(size - fetched + end - start, Integer.MAX_VALUE);
    }
  }
}
