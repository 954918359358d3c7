package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.Kind;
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

  private final Plans plans;
  private final Buffer out;
  private final int limit;
  private Object[] ancestors = new Object[4];
  private int depth;

  Renderer(Plans plans, Buffer out) {
    this.plans = plans;
    this.out = out;
    limit = out.size + plans.budget - Shortfall.RESERVE;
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
          slot.name
              + " holds a "
              + value.getClass().getName()
              + ", against its declared type and the output schema.");
    }
    return true;
  }

  private static boolean isPlainText(Object value, Slot slot) {
    return value instanceof String && slot.plain && !slot.selection.closed;
  }

  private Plan plan(Object value, Slot slot) {
    Plan plan = slot.lastPlan;
    if (plan == null || plan.type != value.getClass()) {
      plan = plans.plan(value.getClass(), slot.selection);
      // A list shares its slot with its items, and would push their plan out on every call.
      if (plan.kind != Kind.LIST) {
        slot.lastPlan = plan;
      }
    }
    return plan;
  }

  private boolean planned(Object value, Slot slot, Shape shape) {
    Plan plan = plan(value, slot);
    if (plan.kind.isScalar()) {
      if (slot.selection.closed) {
        throw new IllegalStateException(
            slot.name
                + " holds a bare "
                + value.getClass().getName()
                + ", where an allow-list names properties.");
      }
      return scalar(value, plan, slot, shape != null);
    }
    return composite(value, plan, slot, shape);
  }

  private boolean composite(Object value, Plan plan, Slot slot, Shape shape) {
    boolean hasProperties = plan.kind == Kind.BEAN || plan.kind == Kind.MAP;
    if (plan.kind == Kind.OPAQUE
        || plan.kind == Kind.ANY
        || (hasProperties && slot.treatment.masked)
        || !enter(value, hasProperties && slot.selection.closed)) {
      return false;
    }
    boolean written = true;
    if (plan.kind == Kind.BEAN) {
      bean(value, plan, slot, shape);
    } else if (plan.kind == Kind.LIST) {
      list(Page.items(value), slot, Shape.itemsOf(shape));
    } else if (plan.kind == Kind.MAP) {
      map((Map<?, ?>) value, plan, slot, shape);
    } else {
      written = write(plan.convert.apply(value), slot, shape);
    }
    depth--;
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
      return Scalars.write(out, value, plan, slot, structured);
    }
    return true;
  }

  private void text(String text, Slot slot) {
    int start = out.size;
    if (text.length() <= limit - start) {
      JsonOut.string(out, text, text.length());
      if (out.size <= limit) {
        return;
      }
      out.size = start;
    }
    int fitting = JsonOut.fitting(text, limit - start - 2);
    JsonOut.string(out, text, fitting);
    if (fitting < text.length()) {
      cut(true).addCount(slot, fitting, text.length(), "characters");
    }
  }

  private Shortfall cut(boolean afresh) {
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
  private boolean enter(Object value, boolean spelledOut) {
    if (!spelledOut && isAncestor(value)) {
      return false;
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

  private void close(int start, char opening, char closing) {
    if (out.size == start) {
      JsonOut.put(out, opening);
    }
    out.bytes[start] = (byte) opening;
    JsonOut.put(out, closing);
  }

  private void bean(Object bean, Plan plan, Slot place, Shape shape) {
    int start = out.size;
    Slot[] slots = plan.slots;
    for (int i = 0; i < slots.length; i++) {
      int mark = out.size;
      property(bean, plan, slots[i], shape);
      if (out.size > limit || shortfall != null) {
        int shown = shortfall != null && mark + slots[i].key.length < limit ? i + 1 : i;
        out.size = shown > i ? out.size : mark;
        if (shown < slots.length) {
          cut(shown == i).addCount(place, shown, slots.length, "properties");
        }
        break;
      }
    }
    close(start, '{', '}');
  }

  private void property(Object bean, Plan plan, Slot slot, Shape owner) {
    boolean mayBeLazy = slot.relations.length > 0 || plan.pendingLoads != null;
    if (mayBeLazy && plans.relations.isUnloaded(bean, plan, slot)) {
      return;
    }
    int mark = out.size;
    Shape shape = Shape.propertyOf(owner, slot.name);
    out.append(slot.key);
    if (slot.primitive != null && shape == null) {
      Scalars.integer(out, slot.getter.getLong(bean), slot.primitive, slot, false);
      return;
    }
    Object value = slot.read(bean);
    // The JIT does not inline the recursive write, and most properties are text.
    if (shape == null && isPlainText(value, slot)) {
      text((String) value, slot);
    } else if (!write(value, slot, shape)) {
      out.size = mark;
    }
  }

  private void list(Iterable<?> items, Slot slot, Shape shape) {
    int start = out.size;
    int shown = 0;
    for (Object item : items) {
      int mark = out.size;
      JsonOut.put(out, ',');
      if (!write(item, slot, shape) && !standIn(item, slot, shape)) {
        out.size = mark;
      }
      if (out.size > limit || shortfall != null) {
        stop(
            mark,
            shown,
            items instanceof Collection ? ((Collection<?>) items).size() : -1,
            slot,
            "items");
        break;
      }
      shown++;
    }
    close(start, '[', ']');
  }

  /** Keeps the place of an item that is left out: by its id if it closes a cycle, else by null. */
  private boolean standIn(Object item, Slot slot, Shape shape) {
    Plan plan = item != null && isAncestor(item) ? plan(item, slot) : null;
    if (plan != null && plan.kind == Kind.BEAN && shape == null) {
      int start = out.size;
      for (Slot candidate : plan.slots) {
        if (candidate.identifier && out.size == start) {
          property(item, plan, candidate, null);
        }
      }
      close(start, '{', '}');
    } else if (shape == null) {
      out.append(NULL);
    }
    return shape == null;
  }

  /** Ends a list or map at whole members, unless even its first is too large. */
  private void stop(int mark, int whole, int total, Slot slot, String unit) {
    boolean keepPart = whole == 0 && shortfall != null && out.size <= limit + MAX_DEPTH * 2;
    if (!keepPart) {
      out.size = mark;
      cut(true).addCount(slot, whole, total, unit);
    } else if (total != 1) {
      shortfall.addCount(slot, 1, total, unit);
    }
  }

  private void map(Map<?, ?> map, Plan plan, Slot place, Shape shape) {
    int start = out.size;
    int shown = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Slot slot = plans.entry(plan, Scalars.key(entry.getKey(), plans, place));
      Object value = slot == null ? null : entry.getValue();
      if (slot == null
          || (!slot.named && !(value instanceof String) && plans.relations.isUnloaded(value))) {
        continue;
      }
      int mark = out.size;
      out.append(slot.key);
      if (value == null && shape == null) {
        out.append(NULL);
      } else if (!write(value, slot, Shape.propertyOf(shape, slot.name))) {
        out.size = mark;
      }
      if (out.size > limit || shortfall != null) {
        stop(mark, shown, map.size(), place, "entries");
        break;
      }
      shown++;
    }
    close(start, '{', '}');
  }
}
