package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.PageRequest;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Creators;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.PagingRules;
import io.github.mcpgraft.internal.spec.PagingRules.Mode;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** The inputs {@code page}, {@code pageSize} and {@code sort}, and the ways they reach a method. */
final class Paging {
  private static final String SPRING = "org.springframework.data.domain.";
  private static final String PLUS = "com.baomidou.mybatisplus.";

  private final PagingRules rules;
  private int defaultSize;
  private boolean takesPage;
  private boolean takesSort;
  private int firstIndex = -1;

  /** The place of the order among the arguments, or -1. */
  int sortIndex = -1;

  private PageHelperApi pageHelper;

  Paging(PagingRules rules) {
    this.rules = rules;
    defaultSize = rules.defaultSize;
  }

  /** How to make a parameter from the arguments, or null if it has nothing to do with paging. */
  Function<Object[], Object> parameter(Class<?> type, Annotated annotations) {
    if (type.getName().equals(SPRING + "Sort")) {
      takesSort = true;
      return values -> sort(type, annotations, values);
    }
    if (type.getName().equals(SPRING + "Pageable")
        || type.getName().equals(SPRING + "PageRequest")) {
      takesSort = true;
      takesPage = true;
      for (Object size : annotations.values("PageableDefault.size", "PageableDefault.value")) {
        // Whichever alias is unset holds Spring's default of 10.
        defaultSize =
            defaultSize == 0 || (defaultSize == 10 && annotations.has("PageableDefault"))
                ? (Integer) size
                : defaultSize;
      }
      Class<?> request = Reflect.load(SPRING + "PageRequest", type);
      Class<?> sort = Reflect.load(SPRING + "Sort", type);
      return values ->
          make(
              request,
              "of",
              new Class<?>[] {int.class, int.class, sort},
              number(values) - 1,
              size(values),
              sort(sort, annotations, values));
    }
    if (type.getName().startsWith(PLUS) && type.getSimpleName().endsWith("Page")) {
      takesPage = true;
      Class<?> page =
          type.isInterface()
              ? Reflect.load(PLUS + "extension.plugins.pagination.Page", type)
              : type;
      Class<?> width = Reflect.method(page, "getSize").getReturnType();
      return values ->
          make(page, "of", new Class<?>[] {width, width}, number(values), size(values));
    }
    return null;
  }

  /** Newer versions have a static factory where older ones have a constructor. */
  private static Object make(
      Class<?> type, String factory, Class<?>[] parameters, Object... arguments) {
    Method method = Reflect.method(type, factory, parameters);
    for (Constructor<?> constructor : type.getConstructors()) {
      if (method == null && Arrays.equals(constructor.getParameterTypes(), parameters)) {
        return Creators.create(constructor, arguments);
      }
    }
    return Creators.create(method, arguments);
  }

  /**
   * The order asked for; else that of {@code @SortDefault}, which beats {@code @PageableDefault}'s.
   */
  private Object sort(Class<?> type, Annotated annotations, Object[] values) {
    String asked = sortIndex < 0 ? null : (String) values[sortIndex];
    List<Object> orders = new ArrayList<>();
    if (asked != null) {
      orders.add(order(type, asked.split(" ")[0], asked.endsWith(" desc")));
    }
    List<Annotated> defaults = new ArrayList<>(Arrays.asList(annotations));
    for (Object listed : annotations.values("SortDefaults.value")) {
      defaults.add(new Annotated().add((Annotation) listed));
    }
    for (Annotated each : asked == null ? defaults : new ArrayList<Annotated>()) {
      for (Object property :
          new LinkedHashSet<>(each.values("SortDefault.sort", "SortDefault.value"))) {
        Object order = order(type, property, each.says("DESC", "SortDefault.direction"));
        orders.add(
            each.says(false, "SortDefault.caseSensitive")
                ? Reflect.call(order, "ignoreCase")
                : order);
      }
    }
    if (orders.isEmpty()) {
      for (Object property : annotations.values("PageableDefault.sort")) {
        orders.add(order(type, property, annotations.says("DESC", "PageableDefault.direction")));
      }
    }
    if (orders.isEmpty()) {
      Method unsorted = Reflect.method(type, "unsorted");
      return unsorted == null ? null : Reflect.invoke(unsorted, null);
    }
    return make(type, "by", new Class<?>[] {List.class}, orders);
  }

  private static Object order(Class<?> sort, Object property, boolean descending) {
    Class<?> direction = Reflect.load(SPRING + "Sort$Direction", sort);
    return make(
        Reflect.load(SPRING + "Sort$Order", sort),
        "by",
        new Class<?>[] {direction, String.class},
        Literals.fit(descending ? "DESC" : "ASC", direction),
        property);
  }

  /** Adds the inputs that the method's parameters, or the team's settings, call for. */
  void addInputs(Members arguments, Class<?> host) {
    if (!rules.sortable.isEmpty()) {
      addSort(arguments);
    }
    if (!takesPage && rules.mode == Mode.NONE) {
      return;
    }
    if (takesPage && rules.mode != Mode.NONE) {
      throw new Misuse(
          "it takes a page already, so it needs no other paging. Remove paged() or its kin.");
    }
    if (arguments.names.contains("page") || arguments.names.contains("pageSize")) {
      throw new Misuse(
          "paging adds the inputs page and pageSize, and one of those names is taken. Leave that input out, or rename it.");
    }
    pageHelper = rules.mode == Mode.PAGE_HELPER ? PageHelperApi.of(host) : null;
    int size = Math.min(defaultSize == 0 ? 20 : defaultSize, rules.maxSize);
    // A list repeats these for every tool, so they say nothing that their names do.
    firstIndex = addCount(arguments, "page", null, null);
    addCount(arguments, "pageSize", size, rules.maxSize);
  }

  private void addSort(Members arguments) {
    if (!takesSort || arguments.names.contains("sort")) {
      throw new Misuse(
          "sortBy needs a Pageable or Sort parameter, and no other input named sort. Remove it.");
    }
    List<Object> orders = new ArrayList<>();
    for (String property : rules.sortable) {
      orders.addAll(Arrays.asList(property, property, property + " desc", property + " desc"));
    }
    Choices choices = new Choices(orders.toArray());
    sortIndex =
        arguments.add(
            Json.object("name", "sort", "type", choices.model()),
            in -> choices.values.get(in.i32()));
  }

  private static int addCount(Members arguments, String name, Integer initial, Integer most) {
    Map<String, Object> type = Kind.INT.model();
    type.putAll(Json.object("min", 1, "max", most));
    return arguments.add(
        Json.object("name", name, "default", initial, "type", type), new ScalarReader(Kind.INT));
  }

  private int number(Object[] values) {
    int number = values[firstIndex] instanceof Integer ? (Integer) values[firstIndex] : 1;
    // Past this, the host's offset of the page would overflow.
    int most = Integer.MAX_VALUE / rules.maxSize;
    if (number > most) {
      throw new ToolException("page must be at most " + most + ", but was " + number + ".");
    }
    return number;
  }

  private int size(Object[] values) {
    return (Integer) values[firstIndex + 1];
  }

  /** The page that the arguments ask for, or null if the tool has no pages. */
  PageRequest request(Object[] values, Checked in) {
    if (firstIndex < 0) {
      return null;
    }
    PageRequest request = new PageRequest(number(values), size(values));
    request.applied = takesPage || rules.mode == Mode.REQUEST;
    if (rules.mode == Mode.REQUEST) {
      RequestParameters parameters = new RequestParameters();
      parameters.values.put(rules.requestNames[0], Integer.toString(request.number));
      parameters.values.put(rules.requestNames[1], Integer.toString(request.size));
      in.call.attach(RequestParameters.class, parameters);
    }
    return request;
  }

  boolean hasPages() {
    return firstIndex >= 0;
  }

  boolean usesPageHelper() {
    return pageHelper != null;
  }

  /** Pages the method's first query, and leaves nothing behind for the thread's next. */
  Object withPageHelper(PageRequest request, Callable<Object> method) throws Exception {
    return pageHelper.around(request, method);
  }
}
