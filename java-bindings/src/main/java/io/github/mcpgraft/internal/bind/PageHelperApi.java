package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.call.PageRequest;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.concurrent.Callable;

/** PageHelper, which keeps the page for a thread's next query in a class that varies by version. */
final class PageHelperApi {
  private static final String PACKAGE = "com.github.pagehelper.";

  /**
   * The class and its method that forgets the page, in versions 5 and up, 4.2, and 4.1 and down.
   */
  private static final String[][] KEEPERS = {
    {"PageHelper", "clearPage"}, {"util.SqlUtil", "clearLocalPage"}, {"SqlUtil", "clearLocalPage"}
  };

  private final Method start;
  private final Method pending;
  private final Method clear;

  private PageHelperApi(Class<?> helper, Class<?> keeper, Method clear) {
    start = Reflect.method(helper, "startPage", int.class, int.class);
    pending = Reflect.method(keeper, "getLocalPage");
    this.clear = clear;
  }

  /** The version that a class of the host sees. */
  static PageHelperApi of(Class<?> host) {
    Class<?> helper = Reflect.load(PACKAGE + "PageHelper", host);
    if (helper == null) {
      throw new Misuse("PageHelper is not on the class path. Use paged() instead.");
    }
    for (String[] names : KEEPERS) {
      Class<?> keeper = Reflect.load(PACKAGE + names[0], host);
      Method clear = keeper == null ? null : Reflect.method(keeper, names[1]);
      if (clear != null && Reflect.method(keeper, "getLocalPage") != null) {
        return new PageHelperApi(helper, keeper, clear);
      }
    }
    throw new Misuse("this version of PageHelper cannot take a page back. Use paged() instead.");
  }

  /** Pages the method's first query, and leaves nothing behind for the thread's next. */
  Object around(PageRequest request, Callable<Object> method) throws Exception {
    Reflect.invoke(start, null, request.number, request.size);
    Object page = Reflect.invoke(pending, null);
    try {
      Object result = method.call();
      // A method that answered from a cache has left the page unused.
      request.applied = Reflect.invoke(pending, null) != page;
      if (request.applied) {
        request.total = ((Number) Reflect.call(page, "getTotal")).longValue();
        // Its "reasonable" setting turns a page past the end into the last.
        request.numberQueried = ((Number) Reflect.call(page, "getPageNum")).intValue();
        request.rowsQueried = ((Collection<?>) page).size();
      }
      return result;
    } finally {
      Reflect.invoke(clear, null);
    }
  }
}
