package io.github.mcpgraft;

import io.github.mcpgraft.internal.bind.Paging;
import io.github.mcpgraft.internal.expose.RowCount;
import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Misuse;
import java.util.Arrays;
import java.util.function.Function;

/**
 * What callers get back from a tool. A path is dotted; it starts at one row, inside any list, page
 * or declared envelope.
 *
 * @param <B> the builder
 */
public abstract class ToolResults<B extends ToolResults<B>> extends ToolInputs<B> {
  ToolResults(Values values) {
    super(values);
  }

  /** The only properties that come back. A lazy relation that is named here is loaded. */
  public B outputs(String... paths) {
    rules.result.selection.allow(paths);
    return self();
  }

  /** Does not search this tool's text for hashes, tokens and keys: for a tool that issues one. */
  public B revealText() {
    rules.result.revealsText = true;
    return self();
  }

  /** Shows properties that would be left out as secrets. */
  public B reveal(String... paths) {
    for (String path : paths) {
      rules.result.selection.at(path).treatment.revealed = true;
    }
    return self();
  }

  /** Shows only the ends of a value: {@code mask("phone", 3, 4)} gives {@code 138****0000}. */
  public B mask(String path, int keepFirst, int keepLast) {
    rules.values.plans.mask(rules.result.selection, path, keepFirst, keepLast);
    return self();
  }

  /** Shows a label in place of each code: {@code labels("status", "0", "active", "1", "off")}. */
  public B labels(String path, Object... codesAndLabels) {
    rules.result.selection.at(path).treatment.labels = new Choices(codesAndLabels);
    return self();
  }

  /** The class of a row, where the method's type does not tell it, so that paths can be checked. */
  public B rows(Class<?> type) {
    rules.result.rows = type;
    return self();
  }

  /** The result is this parameter as the method leaves it, such as an entity with its new id. */
  public B returnsArgument(String parameter) {
    rules.returnedArgument = parameter;
    return self();
  }

  /** The result is also sent as structured content, under an output schema that it always fits. */
  public B structured() {
    rules.result.structured = true;
    return self();
  }

  /**
   * Adds the inputs {@code page} and {@code pageSize}, and cuts that page from the method's rows.
   */
  public B paged() {
    rules.inputs.paging.mode = Paging.Mode.IN_MEMORY;
    return self();
  }

  /** As {@link #paged()}, but PageHelper limits the method's first query. */
  public B pagedByPageHelper() {
    rules.inputs.paging.mode = Paging.Mode.PAGE_HELPER;
    return self();
  }

  /** As {@link #paged()}, for a controller that reads these HTTP parameters for itself. */
  public B pagedByRequest(String numberParameter, String sizeParameter) {
    rules.inputs.paging.mode = Paging.Mode.REQUEST;
    rules.inputs.paging.requestNames = new String[] {numberParameter, sizeParameter};
    return self();
  }

  /** The rows on a page when the caller does not say, and the most; 20 and 200 unless set. */
  public B pageSize(int initial, int most) {
    if (initial < 1 || most < initial) {
      throw new Misuse("pageSize needs an initial size from 1 up to the greatest.");
    }
    rules.inputs.paging.defaultSize = initial;
    rules.inputs.paging.maxSize = most;
    return self();
  }

  /** Lets callers order a {@code Pageable} or {@code Sort} by one of these properties. */
  public B sortBy(String... properties) {
    rules.inputs.paging.sortable.addAll(Arrays.asList(properties));
    return self();
  }

  /** The method returns a row count or a flag, and 0 or false is a failure. */
  public B expectRows() {
    rules.rowCount = new RowCount(null, -1);
    return self();
  }

  /** The method returns a row count, and any other than this is a failure. */
  public B expectRows(int count) {
    if (count < 0) {
      throw new Misuse("expectRows cannot be negative, but is " + count + ".");
    }
    rules.rowCount = new RowCount(null, count);
    return self();
  }

  /** The method returns a row count, which must be the number of distinct items in this input. */
  public B expectRowPer(String listInput) {
    rules.rowCount = new RowCount(listInput, -1);
    return self();
  }

  /** What this tool's callers are told of an exception, at any depth among the causes. */
  public <E extends Throwable> B exception(Class<E> type, Function<E, String> message) {
    rules.failures.map(type, message);
    return self();
  }
}
