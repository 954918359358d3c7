package io.github.mcpgraft.internal;

import java.util.Arrays;

/**
 * Growable bytes, reused from call to call. The fields are open so that a renderer can write in
 * place.
 */
public final class Buffer {
  /** The storage; {@link #reserve} may replace it. */
  public byte[] bytes;

  /** How many bytes are in use. */
  public int size;

  /** An empty buffer. */
  public Buffer(int capacity) {
    bytes = new byte[capacity];
  }

  /** Makes room for {@code more} bytes after {@link #size}, and returns the storage. */
  public byte[] reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
    }
    return bytes;
  }

  /** Appends bytes. */
  public void append(byte[] source) {
    System.arraycopy(source, 0, reserve(source.length), size, source.length);
    size += source.length;
  }
}
