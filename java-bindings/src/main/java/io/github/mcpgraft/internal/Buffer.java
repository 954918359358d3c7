package io.github.mcpgraft.internal;

import java.lang.ref.SoftReference;

/**
 * Growable bytes, reused from call to call. The fields are open so that a renderer can write in
 * place.
 */
public final class Buffer {
  /**
   * The largest array that is held between calls, so that one big call does not cost heap for good.
   */
  public static final int KEPT_SIZE = 256 << 10;

  /** The storage; {@link #reserve} may replace it. */
  public byte[] bytes;

  /** How many bytes are in use. */
  public int size;

  private byte[] kept = {};
  private SoftReference<byte[]> large;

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
    int capacity = Math.max(needed, bytes.length * 2);
    byte[] larger = capacity > KEPT_SIZE && large != null ? large.get() : null;
    if (larger == null || larger.length < needed) {
      larger = new byte[capacity];
    }
    System.arraycopy(bytes, 0, larger, 0, size);
    if (bytes.length <= KEPT_SIZE) {
      kept = larger.length <= KEPT_SIZE ? larger : bytes;
    }
    bytes = larger;
  }

  /** Empties the buffer. A large array is used again only if the heap has no better use for it. */
  public void recycle() {
    size = 0;
    if (bytes.length > KEPT_SIZE) {
      large = new SoftReference<>(bytes);
      bytes = kept;
    }
  }

  /** Appends bytes. */
  public void append(byte[] source) {
    System.arraycopy(source, 0, reserve(source.length), size, source.length);
    size += source.length;
  }
}
