package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.call.Call;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Reads the engine's checked format, which docs/reference/value-formats.md describes. */
final class Checked {
  /** An explicit null, as opposed to an absent value. */
  static final Object NULL = new Object();

  private static final int NULL_FLAG = 0x8000;

  /** The call that the values belong to. */
  final Call call;

  /** How often items of its sets and maps have had the hash code of an earlier one. */
  long collisions;

  /** Tells whether the changed copy of a session's entity is yet to be saved; null with none. */
  BooleanSupplier isUnsaved;

  private final byte[] bytes;
  private int at;
  private char[] scratch;
  private int items;
  private HeapMeter meter;

  Checked(Call call, byte[] bytes, int start) {
    this.call = call;
    this.bytes = bytes;
    at = start;
  }

  int u8() {
    return bytes[at++] & 0xff;
  }

  int u16() {
    int i = at;
    at = i + 2;
    return bytes[i] & 0xff | (bytes[i + 1] & 0xff) << 8;
  }

  /** Passes over a property's tag, if that comes next. */
  boolean takeTag(int tag) {
    boolean isNext = (bytes[at] & 0xff | (bytes[at + 1] & 0xff) << 8) == tag;
    at += isNext ? 2 : 0;
    return isNext;
  }

  int i32() {
    int i = at;
    at = i + 4;
    return bytes[i] & 0xff
        | (bytes[i + 1] & 0xff) << 8
        | (bytes[i + 2] & 0xff) << 16
        | bytes[i + 3] << 24;
  }

  long i64() {
    return i32() & 0xffffffffL | (long) i32() << 32;
  }

  byte[] bytes() {
    int length = i32();
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  @SuppressWarnings("deprecation")
  String string() {
    int header = i32();
    int start = at;
    at += header >>> 1;
    return (header & 1) == 0 ? new String(bytes, 0, start, at - start) : decode(start, at);
  }

  /**
   * The engine has checked the UTF-8. For the entities-in workload on JDK 8 this takes 13 µs, and
   * {@code new String(bytes, UTF_8)} 22 µs: it saves 9% of a call.
   */
  private String decode(int start, int end) {
    if (scratch == null || scratch.length < end - start) {
      scratch = new char[Math.max(end - start, 32)];
    }
    char[] chars = scratch;
    int count = 0;
    int i = start;
    while (i < end) {
      int first = bytes[i++];
      if (first >= 0) {
        chars[count++] = (char) first;
      } else if (first < (byte) 0xe0) {
        chars[count++] = (char) ((first & 0x1f) << 6 | bytes[i++] & 0x3f);
      } else if (first < (byte) 0xf0) {
        chars[count++] =
            (char) ((first & 0xf) << 12 | (bytes[i++] & 0x3f) << 6 | bytes[i++] & 0x3f);
      } else {
        int point =
            (first & 7) << 18
                | (bytes[i++] & 0x3f) << 12
                | (bytes[i++] & 0x3f) << 6
                | bytes[i++] & 0x3f;
        count += Character.toChars(point, chars, count);
      }
    }
    return new String(chars, 0, count);
  }

  BigDecimal decimal() {
    int scale = i32();
    long unscaled = i64();
    return unscaled == Long.MIN_VALUE
        ? new BigDecimal(new BigInteger(string()), scale)
        : BigDecimal.valueOf(unscaled, scale);
  }

  /** One item of an array, collection or map, whose memory is charged to the caller. */
  Object item(Reader reader, int left) throws Exception {
    if (++items % HeapMeter.ITEMS_PER_READING == 0 && call != null) {
      if (meter == null) {
        meter = new HeapMeter(call);
      } else {
        meter.charge(left);
      }
    }
    return reader.read(this);
  }

  /** A bean's values by index: null where absent, {@link #NULL} where cleared. */
  Object[] values(Reader[] readers) throws Exception {
    Object[] values = new Object[readers.length];
    for (int tag = u16(); tag != 0; tag = u16()) {
      int index = (tag & ~NULL_FLAG) - 1;
      values[index] = tag >= NULL_FLAG ? NULL : readers[index].read(this);
    }
    return values;
  }

  /** A value of no declared type, in the classes that a JSON library would give old code. */
  Object any() {
    int tag = u8();
    switch (tag) {
      case 0:
        return null;
      case 1:
      case 2:
        return tag == 2;
      case 3:
        long whole = i64();
        return whole == (int) whole ? (Object) (int) whole : (Object) whole;
      case 4:
        return decimal().toBigInteger();
      case 5:
        return decimal();
      case 6:
        return string();
      case 7:
        List<Object> list = new ArrayList<>();
        for (int count = i32(); count > 0; count--) {
          list.add(any());
        }
        return list;
      default:
        Map<String, Object> map = new LinkedHashMap<>();
        for (int count = i32(); count > 0; count--) {
          map.put(string(), any());
        }
        return map;
    }
  }
}
