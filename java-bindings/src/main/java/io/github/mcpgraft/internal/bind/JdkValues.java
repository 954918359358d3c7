package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Calendar;
import java.util.Date;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Copies the JDK's values that can change, whose fields are closed to reflection. */
final class JdkValues {
  private JdkValues() {}

  /** A copy; null for anything else. */
  static Object copy(Object value) {
    if (value instanceof Date) {
      return ((Date) value).clone();
    } else if (value instanceof Calendar) {
      return ((Calendar) value).clone();
    } else if (value instanceof StringBuilder) {
      return new StringBuilder((StringBuilder) value);
    } else if (value instanceof StringBuffer) {
      return new StringBuffer((StringBuffer) value);
    } else if (value instanceof ByteBuffer) {
      ByteBuffer old = (ByteBuffer) value;
      ByteBuffer all = old.duplicate();
      all.clear();
      ByteBuffer copy = ByteBuffer.allocate(old.capacity()).order(old.order()).put(all);
      copy.position(old.position()).limit(old.limit());
      return copy;
    } else if (value instanceof Cloneable && Reflect.isPlatform(value.getClass())) {
      Method clone = Reflect.method(value.getClass(), "clone");
      return clone == null ? null : Reflect.invoke(clone, value);
    }
    return atomic(value);
  }

  private static Object atomic(Object value) {
    if (value instanceof AtomicInteger) {
      return new AtomicInteger(((AtomicInteger) value).get());
    } else if (value instanceof AtomicLong) {
      return new AtomicLong(((AtomicLong) value).get());
    } else if (value instanceof AtomicBoolean) {
      return new AtomicBoolean(((AtomicBoolean) value).get());
    } else if (value instanceof AtomicIntegerArray) {
      AtomicIntegerArray old = (AtomicIntegerArray) value;
      return new AtomicIntegerArray(IntStream.range(0, old.length()).map(old::get).toArray());
    } else if (value instanceof AtomicLongArray) {
      AtomicLongArray old = (AtomicLongArray) value;
      return new AtomicLongArray(IntStream.range(0, old.length()).mapToLong(old::get).toArray());
    } else if (value instanceof LongAdder) {
      LongAdder copy = new LongAdder();
      copy.add(((LongAdder) value).sum());
      return copy;
    } else if (value instanceof DoubleAdder) {
      DoubleAdder copy = new DoubleAdder();
      copy.add(((DoubleAdder) value).sum());
      return copy;
    }
    return null;
  }
}
