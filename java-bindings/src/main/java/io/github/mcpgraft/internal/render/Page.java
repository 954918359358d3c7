package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.call.PageRequest;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Some rows of a longer result. A figure that is not known, or that the rows belie, is negative.
 */
public final class Page {
  final Object rows;
  private final long total;

  /** Counts from 1. */
  private final long number;

  private final long size;
  private final Boolean hasMore;

  private Page(Object rows, long total, long number, long size, Boolean hasMore) {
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

  /** Gives items to a sink until it says no. A stream that is pulled would buffer each flatMap. */
  static void each(Iterable<?> items, Predicate<Object> sink) {
    Enough enough = new Enough();
    try {
      items.forEach(
          item -> {
            if (!sink.test(item)) {
              throw enough;
            }
          });
    } catch (Enough thrown) {
      if (thrown != enough) {
        throw thrown;
      }
    }
  }

  /** One page of rows that are all at hand. */
  static Page slice(Iterable<?> all, long number, int size) {
    List<Object> rows = new ArrayList<>();
    long[] seen = {0};
    each(all, row -> ++seen[0] <= (number - 1) * size || (rows.size() < size && rows.add(row)));
    boolean more = seen[0] > number * size;
    long total = all instanceof Collection ? ((Collection<?>) all).size() : more ? -1 : seen[0];
    return new Page(rows, total, number, size, more);
  }

  /** Rows that nothing is known of, or only their total. */
  private static Page bare(Object rows, long total) {
    return new Page(rows, total, -1, -1, null);
  }

  /** Rows with a total and no number. One that only counts them says nothing of other pages. */
  static Page unnumbered(Object rows, long total) {
    return bare(rows, total > count(rows) ? total : -1);
  }

  /** An envelope's rows and total. */
  static Page enveloped(Object rows, long total) {
    return bare(rows, total >= count(rows) ? total : -1);
  }

  /** A library's page, with those of its figures that its rows bear out. */
  static Page claimed(Object rows, long total, long number, long size, Boolean hasMore) {
    long count = count(rows);
    if (number < 1 || size < 1) {
      return enveloped(rows, total);
    }
    if (count > size || (count > 0 && total >= 0 && total < (number - 1) * size + count)) {
      // The query was not limited, or not counted as the page believes.
      return bare(rows, -1);
    }
    if (hasMore == null && total >= 0) {
      return new Page(rows, total, number, size, number * size < total);
    }
    return new Page(
        rows,
        total,
        number,
        size,
        hasMore == null && count >= 0 && count < size ? Boolean.FALSE : hasMore);
  }

  /** The page that a caller asked for, from a method's page or list of rows. */
  static Page asked(Object result, PageRequest asked) {
    Page page = result instanceof Page ? (Page) result : bare(result, -1);
    long count = count(page.rows);
    if (page.number >= 1) {
      return page;
    } else if (isWhole(result, asked)) {
      return slice(items(page.rows), asked.number, asked.size);
    } else if (asked.rowsQueried >= 0) {
      // Other rows than PageHelper's are another query's, or were filtered.
      return count == asked.rowsQueried
          ? claimed(page.rows, asked.total, asked.numberQueried, asked.size, null)
          : page;
    }
    // Only a total can show that the method took the page, and it may be a count of these rows.
    long due = Math.max(0, Math.min(asked.size, page.total - (asked.number - 1L) * asked.size));
    if (page.total == count && (asked.number > 1 || count == asked.size)) {
      return bare(page.rows, -1);
    }
    return page.total >= 0 && count == due
        ? claimed(page.rows, page.total, asked.number, asked.size, null)
        : page;
  }

  /** The same for a query, which takes all rows at once where the method has returned them all. */
  static Page queried(Object result, PageRequest asked) {
    Page page = result instanceof Page ? (Page) result : bare(result, -1);
    if (asked == null) {
      return page;
    }
    boolean isAll = page.number < 1 && asked.number == 1 && isWhole(result, asked);
    return isAll ? new Page(page.rows, count(page.rows), -1, -1, false) : asked(result, asked);
  }

  private static boolean isWhole(Object result, PageRequest asked) {
    Page page = result instanceof Page ? (Page) result : null;
    return page == null
        ? !asked.applied
        : page.total == count(page.rows) && page.total > asked.size;
  }

  /** How many rows there are; negative if that shows only as they are read. */
  private static long count(Object rows) {
    if (rows == null || rows instanceof Collection) {
      return rows == null ? 0 : ((Collection<?>) rows).size();
    }
    return rows.getClass().isArray() ? Array.getLength(rows) : -1;
  }

  Page withRows(Object others) {
    return new Page(others, total, number, size, hasMore);
  }

  /** Writes the members that come before the rows, each after a comma. */
  void writeCounts(Buffer out) {
    writeCount(out, ",\"total\":", total, 0);
    writeCount(out, ",\"page\":", number, 1);
    writeCount(out, ",\"pageSize\":", size, 1);
    if (hasMore != null) {
      JsonOut.raw(out, ",\"hasMore\":" + hasMore);
    }
  }

  private static void writeCount(Buffer out, String key, long value, int least) {
    if (value >= least) {
      JsonOut.raw(out, key);
      JsonOut.number(out, value);
    }
  }

  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Enough() {
      super(null, null, false, false);
    }
  }
}
