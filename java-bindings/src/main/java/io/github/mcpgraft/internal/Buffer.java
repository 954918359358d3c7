package io.github.mcpgraft.internal;

import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.function.LongConsumer;

/**
 * Growable bytes, reused from call to call. The fields are open so that a renderer can write in
 * place.
 */
public final class Buffer {
  /**
   * The largest array that is held between calls, so that one big call does not cost heap for good.
   */
  public static final int KEPT_SIZE = 256 << 10;

  private static final int PIECE = 4096;

  /** A spare array is not used for a need that is this many times smaller. */
  private static final int MOST_WASTE = 8;

  /** The storage; {@link #reserve} may replace it. */
  public byte[] bytes;

  /** How many bytes are in use. */
  public int size;

  /**
   * Told how many more bytes are needed before the storage grows past {@link #KEPT_SIZE}. It throws
   * to refuse them. Null for no limit, as after {@link #recycle}.
   */
  public LongConsumer budget;

  private long granted;
  private byte[] kept = {};

  /** Not soft: no budget counts these, and one for each thread would fill the host's heap. */
  private WeakReference<byte[]> large;

  /** An empty buffer. */
  public Buffer(int capacity) {
    bytes = new byte[capacity];
  }

  /** Makes room for {@code more} bytes after {@link #size}, and returns the storage. */
  public byte[] reserve(int more) {
    if (more > bytes.length - size) {
      grow(Math.addExact(size, more));
    }
    return bytes;
  }

  private void grow(int needed) {
    int capacity = Math.max(needed, bytes.length + bytes.length / (needed > KEPT_SIZE ? 2 : 1));
    byte[] larger = capacity > KEPT_SIZE && large != null ? large.get() : null;
    if (larger == null || larger.length < needed || larger.length / MOST_WASTE > capacity) {
      larger = null;
    }
    // Twice, for the array that it replaces and later for the engine's copy.
    long cost = 2L * (larger == null ? capacity : larger.length);
    if (capacity > KEPT_SIZE && budget != null && cost > granted) {
      budget.accept(cost - granted);
      granted = cost;
    }
    larger = larger == null ? new byte[capacity] : larger;
    System.arraycopy(bytes, 0, larger, 0, size);
    if (bytes.length <= KEPT_SIZE) {
      kept = larger.length <= KEPT_SIZE ? larger : bytes;
    }
    bytes = larger;
  }

  /** Empties the buffer. A large array is used again, until the collector takes it. */
  public void recycle() {
    size = 0;
    budget = null;
    granted = 0;
    if (bytes.length > KEPT_SIZE) {
      byte[] spare = bytes;
      bytes = kept;
      try {
        large = new WeakReference<>(spare);
      } catch (OutOfMemoryError heapIsFull) {
        large = null;
      }
    }
  }

  /** A stream that appends. */
  OutputStream asStream() {
    return new OutputStream() {
      @Override
      public void write(int one) {
        reserve(1)[size++] = (byte) one;
      }

      @Override
      public void write(byte[] source, int start, int length) {
        System.arraycopy(source, start, reserve(length), size, length);
        size += length;
      }
    };
  }

  /** Appends text as UTF-8. */
  public void append(String text) {
    if (text.length() <= PIECE) {
      append(text.getBytes(StandardCharsets.UTF_8));
      return;
    }
    // For a whole text, JDK 8 would first make an array of three times its length.
    CharsetEncoder encoder =
        StandardCharsets.UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE);
    CharBuffer piece = CharBuffer.allocate(PIECE);
    reserve(text.length() + 3 * PIECE);
    for (int at = 0; at < text.length(); at += piece.position()) {
      int end = Math.min(text.length(), at + PIECE);
      text.getChars(at, end, piece.array(), 0);
      piece.position(0).limit(end - at);
      ByteBuffer target = ByteBuffer.wrap(reserve(3 * (end - at)), size, 3 * (end - at));
      encoder.encode(piece, target, end == text.length());
      size = target.position();
    }
  }

  /** Appends bytes. */
  public void append(byte[] source) {
    System.arraycopy(source, 0, reserve(source.length), size, source.length);
    size += source.length;
  }
}
