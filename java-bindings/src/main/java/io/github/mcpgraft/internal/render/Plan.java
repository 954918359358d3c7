package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** How the values of one run-time class are written under one selection, decided once. */
final class Plan {
  final Class<?> type;
  final Kind kind;
  final Selection selection;

  /** For a bean, the properties that are shown. */
  final Slot[] slots;

  /** For a converted class or an entity's proxy, what stands in for a value. */
  final Function<Object, Object> convert;

  /** For an enum, the JSON of each constant. */
  final byte[][] constants;

  /** For one of MyBatis's lazy beans; else null. */
  final BiPredicate<Object, String> pendingLoads;

  /** For a map, the slots of the keys seen lately. */
  final Map<String, Slot> entries = new ConcurrentHashMap<>();

  Plan(Plans plans, Class<?> type, Selection selection) {
    TypeModel types = plans.types;
    this.type = type;
    this.selection = selection;
    Function<Object, Object> entity = Lazy.entityBehind(type);
    kind = entity != null ? Kind.CONVERTED : types.kind(type);
    convert = entity == null && kind == Kind.CONVERTED ? types.conversion(type).out : entity;
    slots = kind == Kind.BEAN ? plans.slots(type, selection) : null;
    pendingLoads = kind == Kind.BEAN ? Lazy.pendingLoads(type) : null;
    constants = kind == Kind.ENUM ? constants(types.choices(type)) : null;
  }

  private static byte[][] constants(Choices choices) {
    byte[][] constants = new byte[choices.labels.size()][];
    for (int i = 0; i < constants.length; i++) {
      Buffer out = new Buffer(16);
      String label = choices.labels.get(i).toString();
      if (choices.labels.get(i) instanceof Number) {
        JsonOut.raw(out, label);
      } else {
        JsonOut.string(out, label, label.length());
      }
      constants[i] = Arrays.copyOf(out.bytes, out.size);
    }
    return constants;
  }
}
