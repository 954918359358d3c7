package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.MappedProperty;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of a walk over a result in which the host's mapper has a hand. */
final class MappedRenderer {
  private final Renderer renderer;
  private final BeanRenderer beans;
  private final Plans plans;
  private final Buffer out;

  MappedRenderer(Renderer renderer, BeanRenderer beans, Plans plans, Buffer out) {
    this.renderer = renderer;
    this.beans = beans;
    this.plans = plans;
    this.out = out;
  }

  /** Writes what the host's mapper wrote, under the rules for the class that it came from. */
  boolean write(Written given, Slot place, Shape shape) {
    Kind held = given.source == null ? null : plans.types.kind(given.source.getClass());
    if (held == Kind.CONVERTED && plans.types.converter(given.source.getClass()) != null) {
      // A team's converter may be there to hide something, so it wins wherever its class stands.
      return renderer.write(given.source, place.in(plans.types.root), shape);
    }
    Written value = held == null || held.isScalar() ? given : given.opened(plans);
    Slot slot = place.written(plans.types.written);
    Class<?> type = value.source == null ? Object.class : value.source.getClass();
    Kind kind = value == given && held != null ? held : plans.types.kind(type);
    Plan origin =
        kind == Kind.BEAN
            ? plans.written(
                type, slot.selection, value.scope == null ? plans.types.root : value.scope)
            : null;
    if (value.json == null) {
      return false;
    }
    if (kind == Kind.OPAQUE && !Reflect.isPlatform(type)) {
      return renderer.withhold(slot.name, Withheld.Reason.HIDDEN);
    }
    if (!(value.json instanceof Map) && !(value.json instanceof List)) {
      Object scalar = value.scalar(origin);
      boolean closed = origin == null ? slot.selection.closed : origin.selection.closed;
      return scalar == null || closed
          ? renderer.withhold(slot.name, Withheld.Reason.HIDDEN)
          : renderer.write(scalar, slot, shape);
    }
    if (value.json instanceof Map && slot.treatment.masked) {
      return renderer.withhold(slot.name, Withheld.Reason.HIDDEN);
    }
    if (!renderer.enter(value, slot, true)) {
      return false;
    }
    if (value.json instanceof List) {
      // A bean that is written as a list has no names for its view to go by.
      renderer.list(
          value.items(origin),
          origin == null ? slot : plans.rootSlot(origin.selection, slot.scope),
          Shape.itemsOf(shape));
    } else {
      Plan keys = origin != null ? origin : plans.plan(kind == Kind.MAP ? type : Map.class, slot);
      Map<String, Written> members = value.members(origin, plans);
      if (origin != null
          && origin.selection.closed
          && Outline.is(origin.bean.outline, Outline.Form.OWN_CODE)) {
        noteUnwritten(origin, members, value.source);
      }
      renderer.map(members, keys, slot, shape);
    }
    renderer.leave();
    return true;
  }

  /** Notes what an allow-list names by its Java name, and a serializer wrote under no such key. */
  private void noteUnwritten(Plan origin, Map<String, Written> members, Object bean) {
    for (Property property : origin.bean.properties) {
      Selection node = origin.selection.child(property.javaName, property.name);
      if (node != null
          && node.named
          && property.source() != null
          && property.peek().get(bean) != null
          && members.keySet().stream().noneMatch(key -> origin.bean.writtenAs(key) == property)) {
        renderer.withhold(property.name, Withheld.Reason.UNWRITTEN);
      }
    }
  }

  /** Writes a property that the mapper writes, spreads, or may leave out. */
  void property(Object bean, Plan plan, Slot slot, Shape owner) {
    MappedProperty mapped = slot.property.mapped;
    Shape shape = Shape.propertyOf(owner, slot.name);
    if (slot.writer != null) {
      Object source = slot.getter == null ? null : slot.property.peek().get(bean);
      Map<String, Object> members = slot.writer.apply(bean);
      if (mapped.spread) {
        spread(new Written(members, source).in(slot.property.scope), slot, owner);
        return;
      }
      Object own = members.get(mapped.name);
      if (own != null) {
        beans.member(new Written(own, source).in(slot.property.scope), slot, shape);
      }
      // A serializer may add members, such as the label of a code.
      if (members.size() > (members.containsKey(mapped.name) ? 1 : 0) && !slot.treatment.masked) {
        Map<String, Object> added = new LinkedHashMap<>(members);
        added.remove(mapped.name);
        spread(
            new Written(added, bean).in(plan.scope),
            plans.rootSlot(plan.selection, slot.scope),
            owner);
      }
      return;
    }
    Object value = slot.read(bean);
    if (value == null || (mapped.omits != null && mapped.omits.test(bean, value))) {
      return;
    }
    if (mapped.spread) {
      spread(value, slot, owner);
    } else {
      beans.member(value, slot, shape);
    }
  }

  /** Writes the members of an object among those of the object around it. */
  private void spread(Object value, Slot slot, Shape owner) {
    int mark = out.size;
    if (renderer.write(value, slot, owner == null ? null : Shape.ANY)
        && out.bytes[mark] == '{'
        && out.size > mark + 2) {
      out.bytes[mark] = ',';
      out.size--;
    } else {
      out.size = mark;
    }
  }
}
