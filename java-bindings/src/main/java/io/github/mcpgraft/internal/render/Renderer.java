package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Scope;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;

/**
 * One walk over one result. Each member is written with a comma before it, and the first comma then
 * becomes the opening bracket, so that a member is taken back by resetting the buffer's size.
 */
final class Renderer {
  static final int MAX_DEPTH = 48;

  private static final byte[] NULL = JsonOut.ascii("null");

  /** Null until the budget is reached. */
  Shortfall shortfall;

  /** Whether something was nested too deeply to be written. */
  boolean tooDeep;

  /** Null until a value is withheld. */
  Withheld withheld;

  final Suspects suspects = new Suspects();

  private final Plans plans;
  private final Buffer out;
  private final int budget;
  private final int limit;
  private final boolean scans;
  private Object[] ancestors = new Object[4];
  private int depth;
  private final BeanRenderer beans;
  private MappedRenderer mapped;

  /** Unless it {@code scans}, text is never searched for secrets. */
  Renderer(Plans plans, Buffer out, boolean scans) {
    this(plans, out, scans, plans.budget);
  }

  /** The same, with room for another number of bytes than a result has. */
  Renderer(Plans plans, Buffer out, boolean scans, int budget) {
    this.scans = scans;
    this.plans = plans;
    this.out = out;
    this.budget = budget;
    limit = out.size + budget - Shortfall.RESERVE;
    beans = new BeanRenderer(this, plans, out, limit);
  }

  /**
   * Writes a value, unless it is to be left out.
   *
   * @param shape what the output schema promises; null if there is none
   */
  boolean write(Object value, Slot slot, Shape shape) {
    int start = out.size;
    if (isPlainText(value, slot)) {
      text((String) value, slot);
    } else if (value == null || !planned(value, slot, shape)) {
      return false;
    }
    if (shape != null && !shape.conform(out, start)) {
      throw new IllegalStateException(
          String.format(
              "%s holds a %s, against its declared type and the output schema.",
              slot.name, value.getClass().getName()));
    }
    return true;
  }

  static boolean isPlainText(Object value, Slot slot) {
    return value instanceof String && slot.verbatim && !slot.selection.closed;
  }

  /** Whether this is the value's plan, and {@link Scalars} is all that it takes. */
  static boolean isPlainToken(Object value, Plan plan, Slot slot) {
    return plan != null
        && plan.type == value.getClass()
        && plan.kind.isScalar()
        && plan.kind != Kind.BYTES
        && slot.plain
        && !slot.selection.closed;
  }

  private Plan plan(Object value, Slot slot) {
    Plan plan = slot.lastPlan;
    if (plan == null || plan.type != value.getClass()) {
      plan = slot.lastListPlan;
    }
    if (plan == null || plan.type != value.getClass()) {
      plan = plans.plan(value.getClass(), slot);
      if (plan.kind == Kind.LIST) {
        slot.lastListPlan = plan;
      } else {
        slot.lastPlan = plan;
      }
    }
    return plan;
  }

  private boolean planned(Object value, Slot slot, Shape shape) {
    if (value instanceof Written) {
      return mapped().write((Written) value, slot, shape);
    }
    Plan plan = plan(value, slot);
    if (plan.kind.isScalar()) {
      if (slot.selection.closed) {
        throw new IllegalStateException(
            String.format(
                "%s holds a bare %s, where an allow-list names properties.",
                slot.name, value.getClass().getName()));
      }
      return scalar(value, plan, slot, shape != null);
    }
    return composite(value, plan, slot, shape);
  }

  MappedRenderer mapped() {
    if (mapped == null) {
      mapped = new MappedRenderer(this, beans, plans, out);
    }
    return mapped;
  }

  /** Notes a missing value. It gives false, for "not written". */
  boolean withhold(String name, Withheld.Reason reason) {
    if (withheld == null) {
      withheld = new Withheld();
    }
    withheld.add(name, reason);
    return false;
  }

  private boolean composite(Object value, Plan plan, Slot slot, Shape shape) {
    boolean hasProperties = plan.kind == Kind.BEAN || plan.kind == Kind.MAP;
    if (plan.kind == Kind.OPAQUE || plan.kind == Kind.ANY) {
      return withhold(slot.name, plan.reason);
    }
    if (hasProperties && slot.treatment.masked) {
      return withhold(slot.name, Withheld.Reason.HIDDEN);
    }
    if (!enter(value, slot, hasProperties && slot.selection.closed)) {
      return false;
    }
    boolean written = true;
    if (plan.kind == Kind.BEAN) {
      beans.write(value, plan, slot, shape);
    } else if (plan.kind == Kind.LIST) {
      list(Page.items(value), slot, Shape.itemsOf(shape));
    } else if (plan.kind == Kind.MAP) {
      map((Map<?, ?>) value, plan, slot, shape);
    } else {
      Scope viewed = plan.byMapper ? null : JacksonViews.scopeOf(value, plans.types);
      written = write(plan.convert.apply(value), viewed == null ? slot : slot.in(viewed), shape);
    }
    leave();
    return written;
  }

  private boolean scalar(Object value, Plan plan, Slot slot, boolean structured) {
    if (!slot.plain) {
      text(slot.treat(Scalars.text(value, plan, slot)), slot);
    } else if (plan.kind == Kind.BYTES) {
      byte[] bytes = (byte[]) value;
      int fitting = Math.min(bytes.length, Math.max(0, limit - out.size - 2) / 4 * 3);
      String encoded = Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, fitting));
      JsonOut.string(out, encoded, encoded.length());
      if (fitting < bytes.length) {
        cut(true).addCount(slot, fitting, bytes.length, "bytes");
      }
    } else {
      return Scalars.write(out, value, plan, slot, structured)
          || withhold(slot.name, Withheld.Reason.UNREADABLE);
    }
    return true;
  }

  void text(String text, Slot slot) {
    int start = out.size;
    boolean whole = text.length() <= limit - start;
    if (whole
        && (JsonOut.string(out, text, text.length()) || text.length() >= Secrets.SHORTEST_TOKEN)) {
      suspects.add(slot.key, out, start);
    }
    if (!whole || out.size > limit) {
      out.size = start;
      cutText(text, slot);
    }
    if (slot.treatment.revealed && scans) {
      Secrets.markRevealed(out);
      suspects.addAll();
    }
  }

  private void cutText(String text, Slot slot) {
    // A secret that is cut short may no longer be recognised, so it is looked for first.
    String head = text.substring(0, (int) Math.min(text.length(), 2L * budget));
    String clean =
        slot.treatment.revealed || !scans ? head : Secrets.scrub(head, plans.revealedNames());
    int fitting = JsonOut.fitting(clean, limit - out.size - 2);
    JsonOut.string(out, clean, fitting);
    if (fitting < clean.length() || head.length() < text.length()) {
      cut(true).addCount(slot, fitting, text.length(), "characters");
    }
  }

  Shortfall cut(boolean afresh) {
    if (afresh || shortfall == null) {
      shortfall = new Shortfall();
    }
    return shortfall;
  }

  private boolean isAncestor(Object value) {
    for (int i = 0; i < depth; i++) {
      if (ancestors[i] == value) {
        return true;
      }
    }
    return false;
  }

  /** A path that an allow-list spells out has an end, so it may go round a cycle. */
  boolean enter(Object value, Slot slot, boolean spelledOut) {
    if (!spelledOut && isAncestor(value)) {
      return withhold(slot.name, Withheld.Reason.CYCLE);
    }
    if (depth == ancestors.length) {
      if (depth == MAX_DEPTH) {
        tooDeep = true;
        return false;
      }
      ancestors = Arrays.copyOf(ancestors, Math.min(depth * 2, MAX_DEPTH));
    }
    ancestors[depth++] = value;
    return true;
  }

  void leave() {
    depth--;
  }

  void close(int start, char opening, char closing) {
    if (out.size == start) {
      JsonOut.put(out, opening);
    }
    out.bytes[start] = (byte) opening;
    JsonOut.put(out, closing);
  }

  /** Judges a value in a guarded slot by what it is, and notes it if it is a secret. */
  boolean isSecret(Object value, Slot slot) {
    Object inner = value;
    for (int layer = 0; inner != null && layer < MAX_DEPTH; layer++) {
      Plan plan =
          inner instanceof Written ? null : plans.plan(inner.getClass(), null, plans.types.written);
      if (plan == null) {
        inner = ((Written) inner).json;
      } else if (plan.kind == Kind.CONVERTED) {
        inner = plan.convert.apply(inner);
      } else if (inner instanceof Collection && !((Collection<?>) inner).isEmpty()) {
        inner = ((Collection<?>) inner).iterator().next();
        inner = inner == null ? "" : inner;
      } else {
        Kind kind = plan.kind == Kind.LIST ? Kind.STRING : Secrets.kindOf(inner, plan.kind);
        return slot.isSecret(kind) && !withhold(slot.name, Withheld.Reason.SECRET);
      }
    }
    return inner != null;
  }

  void list(Iterable<?> items, Slot slot, Shape shape) {
    int start = out.size;
    if (items instanceof Collection) {
      int shown = 0;
      for (Object item : items) {
        if (!item(item, shown++, items, slot, shape)) {
          break;
        }
      }
    } else {
      int[] shown = {0};
      Page.each(items, item -> item(item, shown[0]++, items, slot, shape));
    }
    close(start, '[', ']');
  }

  /** Writes one item, and tells whether there is room for more. */
  private boolean item(Object item, int index, Iterable<?> items, Slot slot, Shape shape) {
    int mark = out.size;
    JsonOut.put(out, ',');
    if (!write(item, slot, shape) && !standIn(item, slot, shape)) {
      out.size = mark;
    }
    if (out.size <= limit && shortfall == null) {
      return true;
    }
    stop(
        mark,
        index,
        items instanceof Collection ? ((Collection<?>) items).size() : -1,
        slot,
        "items",
        false);
    return false;
  }

  /** Keeps the place of an item that is left out: by its id if it closes a cycle, else by null. */
  private boolean standIn(Object item, Slot slot, Shape shape) {
    Plan plan = item != null && isAncestor(item) ? plan(item, slot) : null;
    if (plan != null && plan.kind == Kind.BEAN && shape == null) {
      int start = out.size;
      for (Slot candidate : plan.slots) {
        if (candidate.identifier && out.size == start) {
          beans.property(item, plan, candidate, null);
        }
      }
      close(start, '{', '}');
    } else if (shape == null || shape == Shape.ANY) {
      out.append(NULL);
    } else {
      // A typed list in an output schema has no place for null.
      return false;
    }
    return true;
  }

  /**
   * Ends a list or map. A member that is cut short stays if it is the first, or {@code anyPart}.
   */
  private void stop(int mark, int whole, int total, Slot slot, String unit, boolean anyPart) {
    boolean keepPart =
        (whole == 0 || anyPart) && shortfall != null && out.size <= limit + MAX_DEPTH * 2;
    if (!keepPart) {
      out.size = mark;
      cut(true).addCount(slot, whole, total, unit);
    } else if (total != whole + 1) {
      shortfall.addCount(slot, whole + 1, total, unit);
    }
  }

  void map(Map<?, ?> map, Plan plan, Slot place, Shape shape) {
    int start = out.size;
    int shown = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Slot slot = plans.entry(plan, key(entry.getKey(), place));
      Object value = slot.omission != null ? null : entry.getValue();
      if (isLeftOut(value, slot)) {
        continue;
      }
      if (slot.suspectKey) {
        suspects.addAll();
      }
      int mark = out.size;
      out.append(slot.key);
      if (value == null && shape == null) {
        out.append(NULL);
      } else if (!write(value, slot, Shape.propertyOf(shape, slot.name))) {
        out.size = mark;
      }
      if (out.size > limit || shortfall != null) {
        // A map is often a record, whose one long member is what the caller is after.
        stop(mark, shown, map.size(), place, "entries", out.size - mark > budget / 4);
        break;
      }
      shown++;
    }
    close(start, '{', '}');
  }

  /** A key that is no single value is spelt as JSON, since its own text could show anything. */
  private String key(Object key, Slot place) {
    String text = Scalars.key(key, plans, place);
    if (text != null) {
      return text;
    }
    int start = out.size;
    if (!write(key, plans.rootSlot(null, place.scope.base), null)) {
      throw new IllegalStateException(
          String.format(
              "%s has a key of %s, which is no text. Add a converter for it.",
              place.name, key.getClass()));
    }
    text = new String(out.bytes, start, out.size - start, StandardCharsets.UTF_8).replace("\t", "");
    out.size = start;
    return text;
  }

  private boolean isLeftOut(Object value, Slot entry) {
    if (entry.omission != null) {
      return entry.omission.reason == null || !withhold(entry.name, entry.omission.reason);
    }
    if (!entry.named && !(value instanceof String) && plans.relations.isUnloaded(value)) {
      return !withhold(entry.name, Withheld.Reason.UNLOADED);
    }
    return entry.isGuarded() && isSecret(value, entry);
  }
}
