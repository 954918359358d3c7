package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Fused;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Outline.TagPlace;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Scope;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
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

  /** The plan whose withheld properties were noted last. */
  private Plan noted;

  private final Plans plans;
  private final Buffer out;
  private final int budget;
  private final int limit;
  private final boolean scans;
  private Object[] ancestors = new Object[4];
  private int depth;
  private MappedRenderer mapped;

  /** The index of the property at which the innermost bean ran out of room, or -1. */
  private int fullAt = -1;

  /** Where that property starts. */
  private int fullFrom;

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

  private static boolean isPlainText(Object value, Slot slot) {
    return value instanceof String && slot.verbatim && !slot.selection.closed;
  }

  private Plan plan(Object value, Slot slot) {
    Plan plan = slot.lastPlan;
    if (plan == null || plan.type != value.getClass()) {
      plan = plans.plan(value.getClass(), slot);
      // A list shares its slot with its items, and would push their plan out on every call.
      if (plan.kind != Kind.LIST) {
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

  private MappedRenderer mapped() {
    if (mapped == null) {
      mapped = new MappedRenderer(this, plans, out);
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
      bean(value, plan, slot, shape);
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
      return Scalars.write(out, value, plan, slot, structured);
    }
    return true;
  }

  private void text(String text, Slot slot) {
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

  private void close(int start, char opening, char closing) {
    if (out.size == start) {
      JsonOut.put(out, opening);
    }
    out.bytes[start] = (byte) opening;
    JsonOut.put(out, closing);
  }

  private void bean(Object bean, Plan plan, Slot place, Shape shape) {
    if (plan != noted && !plan.withheld.isEmpty()) {
      plan.withheld.forEach(this::withhold);
      noted = plan;
    }
    int start = out.size;
    String tag = plan.tagged == null ? null : plan.tagged.tagOf.apply(bean);
    if (tag == null) {
      properties(bean, plan, place, shape, start);
    } else if (plan.tagged.tagPlace == TagPlace.PROPERTY) {
      out.append(JsonOut.key(plan.tagged.tagName));
      JsonOut.string(out, tag, tag.length());
      properties(bean, plan, place, shape, start);
    } else {
      boolean listed = plan.tagged.tagPlace == TagPlace.WRAPPER_ARRAY;
      JsonOut.put(out, listed ? '[' : '{');
      JsonOut.string(out, tag, tag.length());
      JsonOut.put(out, listed ? ',' : ':');
      properties(bean, plan, place, shape, out.size);
      JsonOut.put(out, listed ? ']' : '}');
    }
  }

  private void properties(Object bean, Plan plan, Slot place, Shape shape, int start) {
    Slot[] slots = plan.slots;
    MethodHandle fused = shape == null ? plan.fused.handle() : null;
    if (fused != null) {
      try {
        fused.invokeExact(this, bean);
      } catch (Throwable failure) {
        throw Reflect.rethrow(failure);
      }
    }
    for (int i = 0; fused == null && i < slots.length && hasRoom(); i++) {
      anyStep(plan, i, shape, bean);
    }
    if (!hasRoom()) {
      int last = fullAt;
      fullAt = -1;
      int shown = shortfall != null && fullFrom + slots[last].key.length < limit ? last + 1 : last;
      out.size = shown > last ? out.size : fullFrom;
      if (shown < slots.length) {
        cut(shown == last).addCount(place, shown, slots.length, "properties");
      }
    }
    close(start, '{', '}');
  }

  /** The steps of {@link #properties} where no schema holds. Text, the most common, goes direct. */
  static List<MethodHandle> steps(Plan plan) {
    MethodHandle hasRoom = Accessor.of(Renderer.class, "hasRoom");
    MethodHandle any =
        Accessor.of(Renderer.class, "anyStep", Plan.class, int.class, Shape.class, Object.class);
    MethodHandle text =
        Accessor.of(Renderer.class, "textStep", Slot.class, int.class, Object.class);
    List<MethodHandle> steps = new ArrayList<>();
    for (int i = 0; i < plan.slots.length; i++) {
      Slot slot = plan.slots[i];
      boolean isText =
          !slot.special
              && slot.property.sourceClass() == String.class
              && isPlainText("", slot)
              && !slot.isGuarded()
              && !mayBeLazy(plan, slot);
      MethodHandle step =
          isText
              ? MethodHandles.filterArguments(
                  MethodHandles.insertArguments(text, 1, slot, i), 1, slot.getter.handle())
              : MethodHandles.insertArguments(any, 1, plan, i, null);
      steps.add(Fused.when(hasRoom, step));
    }
    return steps;
  }

  private boolean hasRoom() {
    return fullAt < 0;
  }

  private void anyStep(Plan plan, int index, Shape shape, Object bean) {
    int mark = out.size;
    property(bean, plan, plan.slots[index], shape);
    endStep(index, mark);
  }

  private void textStep(Slot slot, int index, Object value) {
    int mark = out.size;
    if (value != null) {
      out.append(slot.key);
      text((String) value, slot);
    }
    endStep(index, mark);
  }

  private void endStep(int index, int mark) {
    if (out.size > limit || shortfall != null) {
      fullAt = index;
      fullFrom = mark;
    }
  }

  private static boolean mayBeLazy(Plan plan, Slot slot) {
    return slot.relations.length > 0 || plan.pendingLoads != null;
  }

  private void property(Object bean, Plan plan, Slot slot, Shape owner) {
    if (mayBeLazy(plan, slot) && plans.relations.isUnloaded(bean, plan, slot)) {
      withhold(slot.name, Withheld.Reason.UNLOADED);
      return;
    }
    if (slot.special) {
      mapped().property(bean, plan, slot, owner);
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
    if (slot.isGuarded() && isSecret(value, slot)) {
      out.size = mark;
      return;
    }
    // The JIT does not inline the recursive write, and most properties are text.
    if (shape == null && isPlainText(value, slot)) {
      text((String) value, slot);
    } else if (!write(value, slot, shape)) {
      out.size = mark;
    }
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
          property(item, plan, candidate, null);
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
