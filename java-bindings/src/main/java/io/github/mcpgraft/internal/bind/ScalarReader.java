package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Kind;
import java.util.UUID;

/** Reads a value whose kind says all there is to know. */
final class ScalarReader implements Reader {
  final Kind kind;

  ScalarReader(Kind kind) {
    this.kind = kind;
  }

  @Override
  public Object read(Checked in) {
    switch (kind) {
      case STRING:
        return in.string();
      case BOOLEAN:
        return in.u8() != 0;
      case CHAR:
        return (char) in.u16();
      case BYTE:
        return (byte) in.i64();
      case SHORT:
        return (short) in.i64();
      case INT:
        return (int) in.i64();
      case LONG:
        return in.i64();
      case BIG_INTEGER:
        return in.decimal().toBigInteger();
      case DECIMAL:
        return in.decimal();
      case FLOAT:
        return Float.intBitsToFloat(in.i32());
      case DOUBLE:
        return Double.longBitsToDouble(in.i64());
      case UUID:
        return new UUID(in.i64(), in.i64());
      case BYTES:
        return in.bytes();
      default:
        return in.any();
    }
  }
}
