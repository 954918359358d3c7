package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Some rows of a longer result. A number that is not known is negative. */
public final class Page {
  final Object rows;
  private final long total;
  private final long number;
  private final long size;
  private final Boolean hasMore;

  /** Rows of a known total; {@code number} counts from 1. */
  public Page(Object rows, long total, long number, long size) {
    this(
        rows,
        total,
        number,
        size,
        total < 0 || number < 1 || size < 1 ? null : number * size < total);
  }

  Page(Object rows, long total, long number, long size, Boolean hasMore) {
    this.rows = rows == null ? new ArrayList<>() : rows;
    this.total = total;
    this.number = number;
    this.size = size;
    this.hasMore = hasMore;
  }

  /** The items of a collection, or of any array. */
  static Iterable<?> items(Object list) {
    if (list instanceof Iterable) {
      return (Iterable<?>) list;
    }
    return new AbstractList<Object>() {
      @Override
      public Object get(int index) {
        return Array.get(list, index);
      }

      @Override
      public int size() {
        return Array.getLength(list);
      }
    };
  }

  /** One page of rows that are all at hand. */
  static Page slice(Iterable<?> all, long number, int size) {
    List<Object> rows = new ArrayList<>();
    long skipped = 0;
    boolean more = false;
    for (Object row : all) {
      if (rows.size() == size) {
        more = true;
        break;
      }
      if (skipped++ >= (number - 1) * size) {
        rows.add(row);
      }
    }
    long total = all instanceof Collection ? ((Collection<?>) all).size() : more ? -1 : skipped;
    return new Page(rows, total, number, size, more);
  }

  Page withRows(Object others) {
    return new Page(others, total, number, size, hasMore);
  }

  /** The same rows, known to be the page that was asked for. */
  Page numbered(long asked, int askedSize) {
    return number >= 1 ? this : new Page(rows, total, asked, askedSize);
  }

  /** Writes the members that come before the rows, each after a comma. */
  void writeCounts(Buffer out) {
    count(out, ",\"total\":", total, 0);
    count(out, ",\"page\":", number, 1);
    count(out, ",\"pageSize\":", size, 1);
    if (hasMore != null) {
      JsonOut.raw(out, ",\"hasMore\":" + hasMore);
    }
  }

  private static void count(Buffer out, String key, long value, int least) {
    if (value >= least) {
      JsonOut.raw(out, key);
      JsonOut.number(out, value);
    }
  }
}
