package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Outline.TagPlace;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/** The part of a walk over a result that writes a bean's properties. */
final class BeanRenderer {
  private final Renderer renderer;
  private final Plans plans;
  private final Buffer out;
  private final int limit;

  /** The plan whose withheld properties were noted last. */
  private Plan noted;

  BeanRenderer(Renderer renderer, Plans plans, Buffer out, int limit) {
    this.renderer = renderer;
    this.plans = plans;
    this.out = out;
    this.limit = limit;
  }

  void write(Object bean, Plan plan, Slot place, Shape shape) {
    if (plan != noted && !plan.withheld.isEmpty()) {
      plan.withheld.forEach(renderer::withhold);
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
    try {
      if (fused != null) {
        fused.invokeExact(this, bean);
      }
      for (int i = 0; fused == null && i < slots.length; i++) {
        anyStep(plan, i, shape, bean);
      }
    } catch (Full full) {
      int last = full.index;
      int shown =
          renderer.shortfall != null && full.from + slots[last].key.length < limit
              ? last + 1
              : last;
      out.size = shown > last ? out.size : full.from;
      if (shown < slots.length) {
        renderer.cut(shown == last).addCount(place, shown, slots.length, "properties");
      }
    } catch (Throwable failure) {
      throw Reflect.rethrow(failure);
    }
    renderer.close(start, '{', '}');
  }

  /** The steps of {@link #properties} where no schema holds. */
  static List<MethodHandle> steps(Plan plan) {
    List<MethodHandle> steps = new ArrayList<>();
    for (int i = 0; i < plan.slots.length; i++) {
      steps.add(step(plan, i));
    }
    return steps;
  }

  /** Where a property needs nothing but its value, the getter is part of the step. */
  private static MethodHandle step(Plan plan, int index) {
    Slot slot = plan.slots[index];
    if (slot.special || mayBeLazy(plan, slot)) {
      MethodHandle any =
          Accessor.of(
              BeanRenderer.class, "anyStep", Plan.class, int.class, Shape.class, Object.class);
      return MethodHandles.insertArguments(any, 1, plan, index, null);
    }
    boolean isText =
        slot.property.sourceClass() == String.class
            && Renderer.isPlainText("", slot)
            && !slot.isGuarded();
    String name = isText ? "textStep" : slot.primitive != null ? "integerStep" : "valueStep";
    MethodHandle getter = slot.getter.handle();
    MethodHandle write =
        Accessor.of(BeanRenderer.class, name, Slot.class, int.class, getter.type().returnType());
    return MethodHandles.filterArguments(
        MethodHandles.insertArguments(write, 1, slot, index), 1, getter);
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
      renderer.text((String) value, slot);
    }
    endStep(index, mark);
  }

  private void integerStep(Slot slot, int index, long value) {
    int mark = out.size;
    integer(value, slot);
    endStep(index, mark);
  }

  private void valueStep(Slot slot, int index, Object value) {
    int mark = out.size;
    member(value, slot, null);
    endStep(index, mark);
  }

  private void endStep(int index, int mark) {
    if (out.size > limit || renderer.shortfall != null) {
      throw new Full(index, mark);
    }
  }

  private static boolean mayBeLazy(Plan plan, Slot slot) {
    return slot.relations.length > 0 || plan.pendingLoads != null;
  }

  void property(Object bean, Plan plan, Slot slot, Shape owner) {
    if (mayBeLazy(plan, slot) && plans.relations.isUnloaded(bean, plan, slot)) {
      renderer.withhold(slot.name, Withheld.Reason.UNLOADED);
      return;
    }
    if (slot.special) {
      renderer.mapped().property(bean, plan, slot, owner);
      return;
    }
    Shape shape = Shape.propertyOf(owner, slot.name);
    if (slot.primitive != null && shape == null) {
      integer(slot.getter.getLong(bean), slot);
    } else {
      member(slot.read(bean), slot, shape);
    }
  }

  private void integer(long value, Slot slot) {
    out.append(slot.key);
    Scalars.integer(out, value, slot.primitive, slot, false);
  }

  /** Writes a value under its key, or nothing. */
  void member(Object value, Slot slot, Shape shape) {
    if (value == null || (slot.isGuarded() && renderer.isSecret(value, slot))) {
      return;
    }
    int mark = out.size;
    out.append(slot.key);
    Plan last = slot.lastPlan;
    // The JIT does not inline the recursive write, and most properties are text or one token.
    if (shape == null && Renderer.isPlainText(value, slot)) {
      renderer.text((String) value, slot);
    } else if (shape == null && Renderer.isPlainToken(value, last, slot)) {
      Scalars.write(out, value, last, slot, false);
    } else if (!renderer.write(value, slot, shape)) {
      out.size = mark;
    }
  }

  /** Ends a bean's steps at the property that ran out of room, so that no step need ask first. */
  private static final class Full extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int index;

    /** Where that property starts. */
    final int from;

    Full(int index, int from) {
      super(null, null, false, false);
      this.index = index;
      this.from = from;
    }
  }
}
