package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.PageRequest;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Call.ReplyKind;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.safety.ResultCheck;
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
  private final Slot root;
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
    root = plans.rootSlot(rules.selection);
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
    for (int layer = 0;
        layer < MOST_LAYERS && value != null && !(value instanceof String);
        layer++) {
      Wrapper wrapper = wrappers.of(value.getClass());
      if (wrapper == null || value == opened) {
        break;
      }
      opened = value;
      stream = value instanceof BaseStream ? (BaseStream<?, ?>) value : stream;
      value = wrappers.open(wrapper, value);
      if (value instanceof Envelope.Outcome) {
        Envelope.Outcome outcome = (Envelope.Outcome) value;
        boolean whole =
            outcome.everything != null
                && root.selection.isBlank()
                && structured == null
                && judge == null
                && check == null;
        value = whole ? outcome.everything : outcome.payload;
        success = outcome;
      }
    }
    try (BaseStream<?, ?> closing = stream) {
      Object judged = judge == null ? value : judge.apply(value);
      send(call, check == null ? judged : checked(judged, check), page, success);
    }
  }

  private static Object checked(Object payload, ResultCheck.Pending check) {
    return payload instanceof Page
        ? ((Page) payload).withRows(check.applyTo(((Page) payload).rows))
        : check.applyTo(payload);
  }

  private void send(Call call, Object payload, PageRequest page, Envelope.Outcome success) {
    try {
      Object value = parsesText && payload instanceof String ? parsed((String) payload) : payload;
      BiConsumer<Call, Object> writer = value == null ? null : writerFor(value.getClass());
      if (writer != null) {
        writer.accept(call, value);
      } else if (value == null) {
        sayNothing(call, success);
      } else if (value instanceof String && structured == null && !root.selection.closed) {
        text(call, (String) value);
      } else {
        json(call, page == null ? value : paged(value, page));
      }
    } catch (ToolException shown) {
      throw shown;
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

  private Object paged(Object value, PageRequest asked) {
    if (value instanceof Page) {
      return ((Page) value).numbered(asked.number, asked.size);
    }
    if (plans.types.kind(value.getClass()) != Kind.LIST) {
      return value;
    }
    if (asked.applied) {
      return new Page(value, asked.total, asked.number, asked.size);
    }
    return Page.slice(Page.items(value), asked.number, asked.size);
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

  private void text(Call call, String text) {
    if (text.isEmpty()) {
      say(call, "The call returned an empty string.");
      return;
    }
    if (text.length() <= plans.budget) {
      Buffer out = call.reply(ReplyKind.TEXT);
      out.append(text);
      if (out.size <= plans.budget) {
        return;
      }
    }
    int fitting = JsonOut.fitting(text, plans.budget - Shortfall.RESERVE);
    Shortfall shortfall = new Shortfall();
    shortfall.addCount(root, fitting, text.length(), "characters");
    call.replyText(
        ReplyKind.TEXT, text.substring(0, fitting) + "\n\n" + shortfall.sentence(plans.budget));
  }

  private void json(Call call, Object value) {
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
    Renderer renderer = new Renderer(plans, out);
    if (!renderer.write(
        page != null ? page.rows : value, root, structured == null ? null : structured.shape)) {
      nothingWritten(call, value);
      return;
    }
    if (member != null) {
      JsonOut.put(out, '}');
    }
    if (renderer.shortfall != null) {
      annotate(out, start, "_truncated", renderer.shortfall.sentence(plans.budget));
    } else if (renderer.tooDeep) {
      annotate(
          out,
          start,
          "_truncated",
          "What is nested more than " + Renderer.MAX_DEPTH + " levels deep is missing.");
    } else if (structured == null && out.size == start + 2) {
      sayEmpty(call, out.bytes[start], value);
    }
  }

  private void nothingWritten(Call call, Object value) {
    Kind kind = plans.types.kind(value.getClass());
    if (kind == Kind.OPAQUE) {
      throw new IllegalStateException(
          value.getClass() + " has no properties to show. Add a converter for it.");
    }
    say(call, "The call returned no value that JSON can hold.");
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
