package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Creator;
import io.github.mcpgraft.internal.model.Fused;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Makes a bean, or a map with named keys, from its parts. */
final class BeanReader implements Reader {
  /** Makes a blank one; null if the creator takes values. */
  Supplier<Object> blank;

  /** Makes one from values. */
  Creator maker;

  private final Fused inDeclaredOrder = new Fused(this::steps);

  /** For each part, its reader and setter as one handle; null until the class is in much use. */
  private volatile MethodHandle[] setters;

  private Part[] parts;
  private Reader[] readers;

  /**
   * Each value can go straight into a blank bean, and {@link #parts} are in the order of their
   * indexes.
   */
  private boolean direct;

  /**
   * Called once the parts are known, which for a recursive bean is after it has been handed out.
   */
  void complete(List<Part> all, Members members) {
    parts = all.toArray(new Part[0]);
    readers = members.readers();
    direct = blank != null && !members.anyNullable;
    for (int i = 0; i < parts.length; i++) {
      direct &= parts[i].index == i && parts[i].fallback == null && parts[i].key == null;
    }
    direct &= !members.anyDeferred;
  }

  @Override
  public Object read(Checked in) throws Exception {
    if (!direct) {
      return apply(null, in.values(readers), in);
    }
    Object bean = blank.get();
    MethodHandle fused = inDeclaredOrder.handle();
    MethodHandle[] inAnyOrder = setters;
    try {
      if (fused != null) {
        fused.invokeExact(in, bean);
      }
      // Callers mostly keep to the schema's order, which leaves nothing for this loop.
      for (int tag = in.u16(); tag != 0; tag = in.u16()) {
        if (inAnyOrder != null) {
          inAnyOrder[tag - 1].invokeExact(in, bean);
        } else {
          parts[tag - 1].setter.set(bean, readers[tag - 1].read(in));
        }
      }
    } catch (Throwable failure) {
      throw Reflect.rethrow(failure);
    }
    return bean;
  }

  /** For each part, a step that sets it if its value comes next. */
  private List<MethodHandle> steps() {
    MethodHandle takeTag = Accessor.of(Checked.class, "takeTag", int.class);
    MethodHandle read = Accessor.of(Reader.class, "read", Checked.class);
    MethodType stepType = MethodType.methodType(void.class, Checked.class, Object.class);
    List<MethodHandle> steps = new ArrayList<>();
    MethodHandle[] each = new MethodHandle[parts.length];
    for (int i = 0; i < parts.length; i++) {
      MethodHandle value =
          readers[i] instanceof ScalarReader && ((ScalarReader) readers[i]).kind == Kind.STRING
              ? Accessor.of(Checked.class, "string")
                  .asType(MethodType.methodType(Object.class, Checked.class))
              : read.bindTo(readers[i]);
      MethodHandle set = MethodHandles.filterArguments(parts[i].setter.handle(), 1, value);
      each[i] = MethodHandles.permuteArguments(set, stepType, 1, 0);
      steps.add(Fused.when(MethodHandles.insertArguments(takeTag, 1, i + 1), each[i]));
    }
    setters = each;
    return steps;
  }

  /** Reads the values, and keeps them for a bean that may exist already. */
  Changes readChanges(Checked in) throws Exception {
    return new Changes(this, in.values(readers));
  }

  /** Has the reader at this index, if it reads a bean, give {@link Changes} at every depth. */
  static void keepChanges(Reader[] readers, int index) {
    if (index >= 0 && readers[index] instanceof BeanReader) {
      BeanReader bean = (BeanReader) readers[index];
      readers[index] =
          in -> {
            Reader[] inner = bean.readers.clone();
            for (int i = 0; i < inner.length; i++) {
              keepChanges(inner, i);
            }
            return new Changes(bean, in.values(inner));
          };
    }
  }

  Part[] parts() {
    return parts;
  }

  /** The part with this Java name, or null. */
  Part part(String name) {
    for (Part part : parts) {
      if (part.site != null && part.site.name.equals(name)) {
        return part;
      }
    }
    return null;
  }

  /** What is applied when the caller says nothing of this bean. */
  Changes noChanges() {
    return new Changes(this, new Object[readers.length]);
  }

  /** Applies values to a bean, or to a new one if that is null or immutable. */
  Object apply(Object existing, Object[] values, Checked in) throws Exception {
    return apply(existing, values, in, null);
  }

  /** The same. With {@code copies}, no object is changed that is not one of those. */
  Object apply(Object given, Object[] values, Checked in, DetachedCopy copies) throws Exception {
    Object existing = copies == null ? given : copies.own(given);
    Object bean = existing;
    if (blank == null && (existing == null || changesCreatorPart(values))) {
      bean = create(existing, values, in, copies);
      if (copies != null && existing != null) {
        DetachedCopy.carryOver(
            existing, bean, rebuilt(existing), name -> isSet(part(name), values));
      }
    } else if (existing == null) {
      bean = blank.get();
    }
    for (Part part : parts) {
      Object value = part.position < 0 ? part.value(values, in) : null;
      if (value != null) {
        part.set(
            bean,
            settle(
                value,
                value instanceof Changes || value instanceof ItemChanges
                    ? part.get(existing == null ? bean : existing)
                    : null,
                bean,
                in,
                copies));
      } else if (part.position < 0 && existing != null && bean != existing) {
        part.set(bean, part.get(existing));
      }
    }
    return bean;
  }

  /** What the creator makes of a bean's own values; null if it refuses them. */
  private Object rebuilt(Object existing) {
    Object[] arguments = new Object[maker.arity];
    boolean[] given = new boolean[arguments.length];
    for (Part part : parts) {
      if (part.position >= 0) {
        arguments[part.position] = part.get(existing);
        given[part.position] = true;
      }
    }
    try {
      return maker.make(arguments, given);
    } catch (RuntimeException storedIsInvalid) {
      return null;
    }
  }

  /** Whether the caller or the server gives this part a value. It may be null. */
  static boolean isSet(Part part, Object[] values) {
    return part != null
        && ((part.index >= 0 && values[part.index] != null) || part.site.rule.isSupplied());
  }

  private boolean changesCreatorPart(Object[] values) {
    for (Part part : parts) {
      if (part.position >= 0
          && (part.fallback != null || (part.index >= 0 && values[part.index] != null))) {
        return true;
      }
    }
    return false;
  }

  private Object create(Object existing, Object[] values, Checked in, DetachedCopy copies)
      throws Exception {
    Object[] arguments = new Object[maker.arity];
    boolean[] given = new boolean[arguments.length];
    for (Part part : parts) {
      if (part.position >= 0) {
        Object value = part.value(values, in);
        Object stored = existing == null ? null : part.get(existing);
        arguments[part.position] = value == null ? stored : settle(value, stored, null, in, copies);
        given[part.position] = value != null || existing != null;
      }
    }
    return maker.make(arguments, given);
  }

  /** The object that a part's value stands for. */
  static Object settle(Object value, Object existing, Checked in) throws Exception {
    return settle(value, existing, null, in, null);
  }

  private static Object settle(
      Object value, Object existing, Object owner, Checked in, DetachedCopy copies)
      throws Exception {
    if (value instanceof ItemChanges) {
      return ((ItemChanges) value).apply(existing, owner, in, copies);
    }
    if (value instanceof Changes) {
      Changes changes = (Changes) value;
      return changes.reader.apply(existing, changes.values, in, copies);
    }
    return value == Checked.NULL ? null : value;
  }

  /** Values that have been read, and not yet applied. */
  static final class Changes {
    final BeanReader reader;
    final Object[] values;

    Changes(BeanReader reader, Object[] values) {
      this.reader = reader;
      this.values = values;
    }
  }
}
