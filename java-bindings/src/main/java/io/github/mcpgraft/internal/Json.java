package io.github.mcpgraft.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.BufferRecycler;
import com.fasterxml.jackson.core.util.RecyclerPool;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** JSON as maps and lists, for settings and other messages off the path of a plain call. */
public final class Json {
  private static final JSON CODEC =
      JSON.builder(
              JsonFactory.builder()
                  .recyclerPool(new NoPool())
                  .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                  .build())
          .enable(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JSON.Feature.USE_DEFERRED_MAPS)
          .build();

  private static final JSON WITH_NULLS = CODEC.with(JSON.Feature.WRITE_NULL_PROPERTIES);

  private static final int ROOM_FOR_SYNTAX = 8;

  private Json() {}

  /** An ordered map of alternating keys and values. Null values are left out. */
  public static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      if (keysAndValues[i + 1] != null) {
        object.put((String) keysAndValues[i], keysAndValues[i + 1]);
      }
    }
    return object;
  }

  /** Maps, lists and scalars as UTF-8. */
  public static byte[] write(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(64);
    write(value, bytes);
    return bytes.toByteArray();
  }

  /**
   * The same, into a buffer, which grows once. Large results that grew step by step would leave
   * gaps in the heap, since G1 moves no large array, and could all be refused halfway.
   */
  public static void write(Object value, Buffer out) {
    out.reserve(Math.toIntExact(roomFor(value)));
    write(value, out.asStream());
  }

  private static void write(Object value, OutputStream out) {
    try {
      CODEC.write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Enough bytes, unless there are escapes, long numbers or text that is not ASCII. */
  private static long roomFor(Object value) {
    long room = ROOM_FOR_SYNTAX;
    if (value instanceof byte[]) {
      room += ((byte[]) value).length * 4L / 3;
    } else if (value instanceof String) {
      room += ((String) value).length();
    } else if (value instanceof Map) {
      room += roomFor(((Map<?, ?>) value).keySet()) + roomFor(((Map<?, ?>) value).values());
    } else if (value instanceof Collection) {
      for (Object item : (Collection<?>) value) {
        room += roomFor(item);
      }
    }
    return room;
  }

  /** Maps, lists and scalars as text, with the maps' null values. */
  public static String text(Object value) {
    try {
      return WITH_NULLS.asString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Parses a {@code byte[]}, {@code String} or stream. */
  public static Object read(Object source) {
    try {
      return CODEC.anyFrom(source);
    } catch (IOException e) {
      throw new IllegalArgumentException("Not JSON: " + e.getMessage(), e);
    }
  }

  /** A parsed value as an object. */
  @SuppressWarnings("unchecked")
  public static Map<String, Object> asObject(Object value) {
    return (Map<String, Object>) value;
  }

  /** A parsed value as an array. */
  @SuppressWarnings("unchecked")
  public static <T> List<T> asList(Object value) {
    return (List<T>) value;
  }

  /**
   * Small new buffers for each use, since most texts are one value. Jackson's default pool is a
   * thread-local, which would pin our class loader on the host's threads, and its others take a
   * lock.
   */
  @SuppressWarnings("serial")
  private static final class NoPool extends RecyclerPool.NonRecyclingPoolBase<BufferRecycler> {
    @Override
    public BufferRecycler acquirePooled() {
      return new BufferRecycler() {
        @Override
        protected int byteBufferLength(int use) {
          return 512;
        }

        @Override
        protected int charBufferLength(int use) {
          return 64;
        }
      };
    }
  }
}
