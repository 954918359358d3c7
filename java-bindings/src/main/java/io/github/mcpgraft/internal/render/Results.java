package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Call.ReplyKind;
import io.github.mcpgraft.internal.call.PageRequest;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.BaseStream;

/** Turns what one tool returns into its reply. */
public final class Results {
  private static final int MOST_LAYERS = 16;
  private static final byte[] ITEMS = JsonOut.ascii("{\"items\":");
  private static final byte[] RESULT = JsonOut.ascii("{\"result\":");

  /** What the method's return type says. */
  public final DeclaredResult declared;

  private final Plans plans;
  private final Wrappers wrappers;
  private final Map<Class<?>, BiConsumer<Call, Object>> writers;
  private final boolean looksUp;
  private final boolean parsesText;
  final Slot root;
  private final boolean scans;
  private final boolean notesInside;
  private final List<String> revealed;
  private final OutputModel structured;

  /** Replies for a method of this return type. Values of the writers' classes go to those. */
  public Results(
      Plans plans,
      Wrappers wrappers,
      Map<Class<?>, BiConsumer<Call, Object>> writers,
      JavaType returned,
      ResultRules rules) {
    this.plans = plans;
    this.wrappers = wrappers;
    this.writers = writers;
    declared = new DeclaredResult(returned, rules.rows, plans.types, wrappers);
    looksUp = rules.readOnly && declared.row.raw != Object.class;
    parsesText = rules.rows != null || !rules.selection.isBlank();
    root = plans.rootSlot(rules.selection, rules.view == null ? plans.types.root : rules.view);
    scans = !rules.revealsText;
    notesInside = rules.notesInside || rules.structured;
    revealed = plans.revealedNames();
    revealed.addAll(rules.selection.revealedNames());
    structured = rules.structured ? new OutputModel(plans, declared, root) : null;
  }

  /** The engine's model of the structured result; null if there is none. */
  public Map<String, Object> outputModel() {
    return structured == null ? null : structured.model;
  }

  /** Every path that the declared type can show. */
  public List<String> paths() {
    return OutputPaths.of(plans, declared.row, root);
  }

  /** The same for a query, if the declared result is rows. A path that ends in * allows any. */
  public List<String> rowFields() {
    return plans.types.kind(declared.payload.raw) == Kind.LIST ? RowFeed.fields(paths()) : null;
  }

  /** The writer that takes over for values of a class, or null. */
  public BiConsumer<Call, Object> writerFor(Class<?> type) {
    for (Map.Entry<Class<?>, BiConsumer<Call, Object>> writer : writers.entrySet()) {
      if (writer.getKey().isAssignableFrom(type)) {
        return writer.getValue();
      }
    }
    return null;
  }

  /**
   * Writes the reply, and throws if the result reports a failure.
   *
   * @param page the page that the caller asked for, or null
   * @param judge checks the payload and may replace it; or null
   */
  public void reply(Call call, Object result, PageRequest page, UnaryOperator<Object> judge) {
    Object value = result;
    ResultCheck.Pending check = call.attached(ResultCheck.Pending.class);
    Object opened = null;
    Envelope.Outcome success = null;
    BaseStream<?, ?> stream = null;
    Slot slot = root;
    for (int layer = 0;
        layer < MOST_LAYERS && value != null && !(value instanceof String);
        layer++) {
      Scope viewed = JacksonViews.scopeOf(value, plans.types);
      if (viewed != null) {
        slot = root.in(viewed);
        value = JacksonViews.valueOf(value);
        continue;
      }
      Wrapper wrapper = wrappers.of(value.getClass());
      if (wrapper == null || value == opened) {
        break;
      }
      opened = value;
      stream = value instanceof BaseStream ? (BaseStream<?, ?>) value : stream;
      value = wrappers.open(call, wrapper, value);
      boolean plain = structured == null && judge == null && check == null;
      Selection wide = plain ? wrappers.beside(wrapper, opened, root.selection) : null;
      if (wide != null) {
        // The tool's outputs name a value beside the data, so the envelope keeps its shape.
        slot = plans.rootSlot(wide, slot.scope);
        value = opened;
        break;
      }
      if (value instanceof Envelope.Outcome) {
        Envelope.Outcome outcome = (Envelope.Outcome) value;
        boolean whole = outcome.everything != null && root.selection.isBlank() && plain;
        value = whole ? outcome.everything : outcome.payload;
        success = outcome;
      }
    }
    try (BaseStream<?, ?> closing = stream) {
      Object judged = judge == null ? value : judge.apply(value);
      send(call, check == null ? judged : checked(judged, check), page, success, slot);
    }
  }

  private static Object checked(Object payload, ResultCheck.Pending check) {
    return payload instanceof Page
        ? ((Page) payload).withRows(check.applyTo(((Page) payload).rows))
        : check.applyTo(payload);
  }

  private void send(
      Call call, Object payload, PageRequest page, Envelope.Outcome success, Slot slot) {
    try {
      Object value =
          parsesText && payload instanceof String
              ? parsed((String) payload)
              : Blocks.gather(payload, declared.row.raw);
      BiConsumer<Call, Object> writer = value == null ? null : writerFor(value.getClass());
      if (writer != null && structured != null) {
        throw new ToolException(
            "The tool ran, but returned content that its output schema rules out.");
      } else if (writer != null) {
        writer.accept(call, value);
      } else if (value == null) {
        sayNothing(call, success);
      } else if (value instanceof String && structured == null && !root.selection.closed) {
        text(call, (String) value);
      } else if (RowFeed.isFor(call) && hasRows(value, slot)) {
        new RowFeed(call, plans, slot, scans ? revealed : null).send(value, page);
      } else {
        json(call, page == null ? value : paged(value, page), slot);
      }
    } catch (ToolException shown) {
      throw shown;
    } catch (Published.Failed late) {
      throw Reflect.rethrow(late.getCause());
    } catch (Throwable failure) {
      // An entity's proxy finds out only now that its row does not exist.
      boolean missing =
          payload != null
              && Lazy.entityBehind(payload.getClass()) != null
              && Failures.isNotFound(failure);
      throw missing ? Reflect.rethrow(failure) : new Failures.Unsendable(failure);
    }
  }

  /** An envelope with no payload tells of a success, unless the tool was to look something up. */
  private void sayNothing(Call call, Envelope.Outcome success) {
    boolean done = declared.isVoid || (success != null && !looksUp);
    String sentence =
        done
            ? "The call succeeded. It returns no value."
            : "The call returned null: there is no such value.";
    say(
        call,
        done && success != null && success.message != null
            ? sentence + " Message: " + Failures.tidy(success.message)
            : sentence);
  }

  /** Old code often returns JSON as text, and what is said of its rows must hold for that too. */
  private static Object parsed(String text) {
    String trimmed = text.trim();
    return trimmed.startsWith("{") || trimmed.startsWith("[") ? Json.read(trimmed) : text;
  }

  private boolean hasRows(Object value, Slot slot) {
    Object rows = value instanceof Page ? ((Page) value).rows : value;
    return plans.plan(rows.getClass(), slot).kind == Kind.LIST;
  }

  private int budget(Call call) {
    return RowFeed.isFor(call) ? Math.max(plans.budget, RowFeed.BUDGET) : plans.budget;
  }

  private Object paged(Object value, PageRequest asked) {
    boolean rows = value instanceof Page || plans.types.kind(value.getClass()) == Kind.LIST;
    return rows ? Page.asked(value, asked) : value;
  }

  private void say(Call call, String sentence) {
    if (structured == null) {
      call.replyText(ReplyKind.TEXT, sentence);
    } else {
      Buffer out = call.reply(ReplyKind.STRUCTURED);
      JsonOut.raw(out, "{}");
      annotate(out, out.size - 2, "_note", sentence);
    }
  }

  private void text(Call call, String whole) {
    if (whole.isEmpty()) {
      say(call, "The call returned an empty string.");
      return;
    }
    int budget = budget(call);
    // A secret that is cut short may no longer be recognised, so it is looked for first.
    String head = whole.substring(0, (int) Math.min(whole.length(), 2L * budget));
    String text = scans ? Secrets.scrub(head, revealed) : head;
    if (text.length() <= budget && head.length() == whole.length()) {
      Buffer out = call.reply(ReplyKind.TEXT);
      out.append(text);
      if (out.size <= budget) {
        return;
      }
    }
    int fitting = JsonOut.fitting(text, budget - Shortfall.RESERVE);
    Shortfall shortfall = new Shortfall();
    shortfall.addCount(root, fitting, whole.length(), "characters");
    call.replyText(
        ReplyKind.TEXT, text.substring(0, fitting) + "\n\n" + shortfall.report(call, budget));
  }

  private void json(Call call, Object value, Slot slot) {
    Buffer out = call.reply(structured == null ? ReplyKind.TEXT : ReplyKind.STRUCTURED);
    int start = out.size;
    Page page = value instanceof Page ? (Page) value : null;
    String member = page != null ? "items" : structured == null ? null : structured.member;
    if (page != null) {
      page.writeCounts(out);
    }
    if (member != null) {
      JsonOut.raw(out, ",\"" + member + "\":");
      out.bytes[start] = '{';
    }
    int budget = budget(call);
    Renderer renderer = new Renderer(plans, out, scans, budget);
    if (!renderer.write(
        page != null ? page.rows : value, slot, structured == null ? null : structured.shape)) {
      Plan plan = plans.plan(value.getClass(), slot);
      if (plan.kind == Kind.OPAQUE && plan.reason == Withheld.Reason.UNREADABLE) {
        throw new IllegalStateException(
            value.getClass() + " has no properties to show. Add a converter for it.");
      }
      say(
          call,
          "The call returned no value that JSON can hold."
              + (renderer.withheld == null ? "" : " " + renderer.withheld.sentence()));
      return;
    }
    if (member != null) {
      JsonOut.put(out, '}');
    }
    if (scans) {
      renderer.suspects.scrub(out, revealed);
    }
    if (renderer.shortfall != null) {
      annotate(out, start, "_truncated", renderer.shortfall.report(call, budget));
    } else if (renderer.tooDeep) {
      annotate(
          out,
          start,
          "_truncated",
          "What is nested more than " + Renderer.MAX_DEPTH + " levels deep is missing.");
    } else if (structured == null && out.size == start + 2 && renderer.withheld == null) {
      sayEmpty(call, out.bytes[start], value);
    }
    if (renderer.withheld != null && notesInside) {
      // Some clients show a model nothing but the structured content.
      annotate(out, start, "_withheld", renderer.withheld.sentence());
    } else if (renderer.withheld != null) {
      addNote(call, Arrays.copyOfRange(out.bytes, start, out.size), renderer.withheld.sentence());
    }
  }

  /** Sends a sentence beside the JSON, which keeps its shape. */
  private static void addNote(Call call, byte[] json, String sentence) {
    Buffer out = call.reply(ReplyKind.JSON);
    JsonOut.raw(out, "{\"json\":");
    out.append(json);
    JsonOut.raw(out, ",\"note\":");
    JsonOut.string(out, sentence, sentence.length());
    JsonOut.put(out, '}');
  }

  private void sayEmpty(Call call, byte opening, Object value) {
    if (opening == '[') {
      say(call, "The call returned an empty list: there are no items.");
    } else if (value instanceof Map && ((Map<?, ?>) value).isEmpty()) {
      say(call, "The call returned an empty map: there are no entries.");
    }
  }

  /** Adds a sentence inside the JSON, so that the whole text still parses. */
  private static void annotate(Buffer out, int start, String key, String sentence) {
    if (out.bytes[start] == '{') {
      out.size--;
    } else {
      JsonOut.insert(out, start, out.bytes[start] == '[' ? ITEMS : RESULT);
    }
    JsonOut.raw(out, (out.size == start + 1 ? "\"" : ",\"") + key + "\":");
    JsonOut.string(out, sentence, sentence.length());
    JsonOut.put(out, '}');
  }
}
