package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;

/** Writes the values that are one JSON token. */
final class Scalars {
  private static final int EXACT_BITS = 53;
  private static final long LARGEST_EXACT = 1L << EXACT_BITS;

  private Scalars() {}

  /**
   * Writes a scalar other than text and bytes, which may have to be cut.
   *
   * @param structured an output schema holds, under which exact numbers are strings
   * @return false if JSON cannot hold it under that schema
   */
  static boolean write(Buffer out, Object value, Plan plan, Slot slot, boolean structured) {
    switch (plan.kind) {
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
        integer(out, ((Number) value).longValue(), plan.kind, slot, structured);
        return true;
      case DECIMAL:
        quote(out, structured || slot.quoted);
        JsonOut.decimal(out, (BigDecimal) value);
        quote(out, structured || slot.quoted);
        return true;
      case BIG_INTEGER:
        boolean large = ((BigInteger) value).abs().bitLength() > EXACT_BITS;
        token(out, value, large || structured || slot.quoted || slot.identifier);
        return true;
      case FLOAT:
      case DOUBLE:
        boolean finite = Double.isFinite(((Number) value).doubleValue());
        if (finite || !structured) {
          token(out, value, !finite || slot.quoted);
        }
        return finite || !structured;
      case BOOLEAN:
      case UUID:
        token(out, value, plan.kind == Kind.UUID);
        return true;
      case CHAR:
        JsonOut.string(out, value.toString(), 1);
        return true;
      case ENUM:
        out.append(plan.constants[((Enum<?>) value).ordinal()]);
        return true;
      default:
        Dates.write(out, value, slot.dates);
        return true;
    }
  }

  /** JavaScript rounds past 2^53, and an identifier must not change its type with its size. */
  static void integer(Buffer out, long value, Kind kind, Slot slot, boolean structured) {
    boolean quoted =
        slot.quoted
            || (kind == Kind.LONG
                && (structured
                    || slot.identifier
                    || value >= LARGEST_EXACT
                    || value <= -LARGEST_EXACT));
    quote(out, quoted);
    JsonOut.number(out, value);
    quote(out, quoted);
  }

  private static void token(Buffer out, Object value, boolean quoted) {
    quote(out, quoted);
    JsonOut.raw(out, value.toString());
    quote(out, quoted);
  }

  private static void quote(Buffer out, boolean quoted) {
    if (quoted) {
      JsonOut.put(out, '"');
    }
  }

  /** The text of a map's key, or null if it is no single value. */
  static String key(Object key, Plans plans, Slot place) {
    Object simple = key;
    for (int step = 0; step < Renderer.MAX_DEPTH; step++) {
      if (simple == null || simple instanceof String) {
        return String.valueOf(simple);
      }
      if (simple instanceof Written) {
        Object json = ((Written) simple).json;
        if (json instanceof String || json instanceof Number || json instanceof Boolean) {
          return json.toString();
        }
        break;
      }
      Plan plan = plans.plan(simple.getClass(), place);
      if (plan.kind.isScalar()) {
        return text(simple, plan, place);
      }
      if (plan.kind != Kind.CONVERTED) {
        break;
      }
      simple = plan.convert.apply(simple);
    }
    return null;
  }

  /** Any scalar's text without quotes, for a key, a label or a mask. */
  static String text(Object value, Plan plan, Slot slot) {
    if (plan.kind == Kind.STRING) {
      return (String) value;
    }
    if (plan.kind == Kind.BYTES) {
      return Base64.getEncoder().encodeToString((byte[]) value);
    }
    Buffer out = new Buffer(32);
    write(out, value, plan, slot, false);
    return out.bytes[0] == '"'
        ? (String) Json.read(Arrays.copyOf(out.bytes, out.size))
        : new String(out.bytes, 0, out.size, StandardCharsets.UTF_8);
  }
}
