package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Reflect;
import java.util.ArrayList;
import java.util.Collection;

/** Reads the libraries' pages. Each fills in figures of its own where it has no true ones. */
final class LibraryPages {
  static final String PAGE_HELPER = "com.github.pagehelper.Page";

  private LibraryPages() {}

  static Page springData(Object slice) {
    Object rows = Reflect.call(slice, "getContent");
    if (has(slice, "getPageable") && !isPaged(Reflect.call(slice, "getPageable"))) {
      return Page.unnumbered(rows, number(slice, "getTotalElements"));
    }
    return Page.claimed(
        rows,
        number(slice, "getTotalElements"),
        number(slice, "getNumber") + 1,
        number(slice, "getSize"),
        (Boolean) Reflect.call(slice, "hasNext"));
  }

  private static boolean isPaged(Object pageable) {
    return pageable != null && (Boolean) Reflect.call(pageable, "isPaged");
  }

  static Page pageHelper(Object page) {
    return Page.claimed(
        new ArrayList<>((Collection<?>) page),
        flag(page, "isCount") ? number(page, "getTotal") : -1,
        number(page, "getPageNum"),
        number(page, "getPageSize"),
        null);
  }

  static Page pageInfo(Object info) {
    Object rows = Reflect.call(info, "getList");
    long total = number(info, "getTotal");
    long number = number(info, "getPageNum");
    if (rows != null && Reflect.is(rows.getClass(), PAGE_HELPER)) {
      return pageHelper(rows);
    }
    // Around any other list, such as the mapped rows of page 2, it says "page 1 of 1".
    return number <= 1 && number(info, "getPages") <= 1
        ? Page.unnumbered(rows, total)
        : Page.claimed(rows, total, number, number(info, "getPageSize"), null);
  }

  static Page myBatisPlus(Object page) {
    boolean counted = flag(page, has(page, "searchCount") ? "searchCount" : "isSearchCount");
    long total = number(page, "getTotal");
    return Page.claimed(
        Reflect.call(page, "getRecords"),
        // A team that turns the count off may set a total of its own.
        counted || total > 0 ? total : -1,
        number(page, "getCurrent"),
        number(page, "getSize"),
        null);
  }

  private static boolean has(Object page, String getter) {
    return Reflect.method(page.getClass(), getter) != null;
  }

  private static boolean flag(Object page, String getter) {
    return !has(page, getter) || !Boolean.FALSE.equals(Reflect.call(page, getter));
  }

  private static long number(Object page, String getter) {
    return has(page, getter) ? ((Number) Reflect.call(page, getter)).longValue() : -1;
  }
}
