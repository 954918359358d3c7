package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Call.ReplyKind;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.PageRequest;
import io.github.mcpgraft.internal.model.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Renders a result's rows for the engine's query, and hands them over a part at a time. So a method
 * that returns all its rows runs once, and their JSON is never held whole. The last part is the
 * call's reply.
 */
public final class RowFeed {
  /** Where a single row is cut, or a result that is no list. */
  static final int BUDGET = 32 << 20;

  private static final int PART_BYTES = 100_000;

  private final Call call;
  private final Plans plans;
  private final Slot slot;

  /** The names that a scan for secrets passes over; null if there is no scan. */
  private final List<String> revealed;

  private final Buffer out;
  private Page page;
  private int rowsInPart;
  private Renderer renderer;
  private Map<String, String> datePatterns;

  RowFeed(Call call, Plans plans, Slot slot, List<String> revealed) {
    this.call = call;
    this.plans = plans;
    this.slot = slot;
    this.revealed = revealed;
    out = call.reply(ReplyKind.TEXT);
  }

  /** The operation by which a query runs this tool. */
  public static Operation through(Operation tool) {
    return call -> {
      call.attach(Wanted.class, Wanted.ROWS);
      tool.run(call);
    };
  }

  static boolean isFor(Call call) {
    return call.attached(Wanted.class) != null;
  }

  /**
   * {@link OutputPaths} as the engine takes them. What is not spelt out there may hold anything.
   */
  static List<String> fields(List<String> paths) {
    List<String> fields = new ArrayList<>();
    for (String path : paths) {
      String name = path.replaceFirst(" \\(.*", "").replace("the value", "");
      boolean open = path.contains(" (a") && !name.endsWith("*");
      fields.add(name.isEmpty() ? open ? "*" : "value" : open ? name + ".*" : name);
    }
    return fields;
  }

  /** Sends a list or a page. {@code asked} is null if the tool has no pages. */
  void send(Object result, PageRequest asked) {
    page = Page.queried(result, asked);
    open();
    Page.each(Page.items(page.rows), this::add);
    close();
  }

  private boolean add(Object row) {
    if (out.size >= PART_BYTES) {
      close();
      boolean wanted = call.sendRows();
      open();
      if (!wanted) {
        return false;
      }
    }
    if (rowsInPart++ > 0) {
      JsonOut.put(out, ',');
    }
    // No output schema holds here, so exact numbers are numbers.
    if (!renderer.write(row, slot, null)) {
      JsonOut.raw(out, "null");
    } else if (datePatterns == null) {
      datePatterns = datePatterns(plans.plan(row.getClass(), slot));
    }
    return renderer.shortfall == null;
  }

  /** Without its pattern, 03/04/2026 could be either of two days. */
  private static Map<String, String> datePatterns(Plan row) {
    Map<String, String> patterns = new LinkedHashMap<>();
    for (Slot property : row.kind == Kind.BEAN ? row.slots : new Slot[0]) {
      if (property.dates != null && property.dates.pattern != null) {
        patterns.put(property.name, property.dates.pattern);
      }
    }
    return patterns;
  }

  private void open() {
    out.size = 0;
    rowsInPart = 0;
    page.writeCounts(out);
    JsonOut.raw(out, ",\"items\":[");
    out.bytes[0] = '{';
    renderer = new Renderer(plans, out, revealed != null, BUDGET);
  }

  private void close() {
    JsonOut.raw(out, "]}");
    if (revealed != null) {
      renderer.suspects.scrub(out, revealed);
    }
    String note = renderer.withheld == null ? null : renderer.withheld.sentence();
    Boolean cut = renderer.shortfall == null ? null : true;
    Map<String, Object> notes =
        Json.object("_dates", datePatterns, "_withheld", note, "_truncated", cut);
    if (!notes.isEmpty()) {
      int end = --out.size;
      out.append(Json.write(notes));
      out.bytes[end] = ',';
    }
  }

  /** Marks a call that a query makes. */
  private enum Wanted {
    ROWS
  }
}
