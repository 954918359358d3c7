package io.github.mcpgraft.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.internal.Buffer;
import java.nio.charset.Charset;
import java.util.Arrays;

/** One thread's crossings into the native library, and the latest answer. */
public final class Channel {
  private static final Kind[] KINDS = Kind.values();
  private static final byte[] NOTHING = {};
  private static final int KIND = 4;
  private static final int FLAG = 5;
  private static final int NUMBER = 6;
  private static final int HEADER_SIZE = 14;
  private static final int FIRST_SIZE = 256;

  /** What {@link #send} sends. */
  public final Buffer outgoing = new Buffer(FIRST_SIZE);

  private byte[] answer = new byte[FIRST_SIZE];
  private byte[] kept = answer;
  private int position;

  /** Loads the library, if this is its first use. */
  public Channel() {
    LibraryLoader.ensureLoaded();
  }

  /** A channel whose first request sends a buffer's bytes, which may be too many to copy. */
  public static Channel lending(Buffer payload) {
    Channel channel = new Channel();
    channel.outgoing.bytes = payload.bytes;
    channel.outgoing.size = payload.size;
    return channel;
  }

  /**
   * Makes one request on a channel of its own.
   *
   * @throws IllegalArgumentException if it is refused
   * @throws IllegalStateException if its server is closed, or the engine failed
   */
  public static Channel ask(Request request, long handle, long number, byte[] payload) {
    Channel channel = new Channel();
    channel.cross(request, 0, handle, number, payload, payload.length);
    return channel.expectDone();
  }

  /** The same, for a request that takes nothing but a handle. */
  public static Channel ask(Request request, long handle) {
    return ask(request, handle, 0, NOTHING);
  }

  /** Makes a request that takes nothing but a handle. */
  public Kind send(Request request, long handle) {
    return cross(request, 0, handle, 0, NOTHING, 0);
  }

  /** Makes a request whose payload is {@link #outgoing}, and empties that. */
  public Kind send(Request request, int detail, long handle, long number) {
    byte[] payload = outgoing.bytes;
    int length = outgoing.size;
    outgoing.recycle();
    return cross(request, detail, handle, number, payload, length);
  }

  private Kind cross(Request request, int detail, long handle, long number, byte[] in, int size) {
    // Nothing is allocated on the way in, so that a reply gets through when the heap is full.
    answer = kept;
    answer[KIND] = (byte) Kind.FAULT.ordinal();
    byte[] larger = Native.cross(request.ordinal() | detail << 8, handle, number, in, size, answer);
    if (larger != null) {
      answer = larger;
      kept = larger.length <= Buffer.KEPT_SIZE ? larger : kept;
    }
    position = HEADER_SIZE;
    return kind();
  }

  /** Throws what a refusal, a closed server or a fault calls for. */
  public Channel expectDone() {
    if (kind() == Kind.DONE) {
      return this;
    }
    throw kind() == Kind.REFUSED
        ? new IllegalArgumentException(text())
        : new IllegalStateException(text());
  }

  /** Appends a field to {@link #outgoing}. */
  public void putField(byte[] bytes) {
    putLength(bytes.length);
    outgoing.append(bytes);
  }

  /** Appends a field of HTTP text, whose characters stand for bytes. */
  public void putLatin1(String text) {
    int length = text.length();
    putLength(length);
    byte[] bytes = outgoing.reserve(length);
    for (int i = 0; i < length; i++) {
      char character = text.charAt(i);
      bytes[outgoing.size + i] = (byte) (character > 0xFF ? '?' : character);
    }
    outgoing.size += length;
  }

  private void putLength(int length) {
    byte[] bytes = outgoing.reserve(4);
    for (int shift = 0; shift < 32; shift += 8) {
      bytes[outgoing.size++] = (byte) (length >>> shift);
    }
  }

  /** The answer's kind. The header can be read even if the heap had no room for the rest. */
  public Kind kind() {
    return KINDS[answer[KIND]];
  }

  /** The answer's flag. */
  public boolean flag() {
    return answer[FLAG] != 0;
  }

  /** The answer's number. */
  public long number() {
    return intAt(NUMBER) & 0xFFFFFFFFL | (long) intAt(NUMBER + 4) << 32;
  }

  /** Reads the answer's next integer. */
  public int takeInt() {
    position += 4;
    return intAt(position - 4);
  }

  /** Reads the answer's next field. */
  public String takeField(Charset charset) {
    int length = takeInt();
    position += length;
    return length == 0 ? "" : new String(answer, position - length, length, charset);
  }

  /** The array that holds the answer. */
  public byte[] bytes() {
    return answer;
  }

  /** Where the unread part of the answer starts. */
  public int start() {
    return position;
  }

  /** Where the answer ends. */
  public int end() {
    return intAt(0);
  }

  /** A copy of the unread part. */
  public byte[] payload() {
    return Arrays.copyOfRange(answer, position, end());
  }

  /** The unread part, as text. */
  public String text() {
    return new String(answer, position, end() - position, UTF_8);
  }

  private int intAt(int at) {
    return answer[at] & 0xFF
        | (answer[at + 1] & 0xFF) << 8
        | (answer[at + 2] & 0xFF) << 16
        | answer[at + 3] << 24;
  }
}
