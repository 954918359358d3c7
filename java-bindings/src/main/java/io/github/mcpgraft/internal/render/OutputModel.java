package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Descriptions;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Outline.TagPlace;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The engine's model of a structured result, and the shape that holds the renderer to it. */
final class OutputModel {
  private static final int DEEPEST = 12;

  /** The member that holds the payload; null if the payload is a bean, and so the whole result. */
  final String member;

  final Shape shape;
  final Map<String, Object> model;

  private final Plans plans;
  private final TypeModel types;
  private final List<Map<String, Object>> beans = new ArrayList<>();
  private final Map<List<Object>, Described> described = new HashMap<>();

  OutputModel(Plans plans, DeclaredResult result, Slot root) {
    this.plans = plans;
    types = plans.types;
    Described payload =
        describe(result.isVoid ? JavaType.of(Object.class) : result.payload, root, 0);
    Object kind = payload.model.get("kind");
    member = kind.equals("bean") ? null : kind.equals("list") ? "items" : "result";
    shape = payload.shape;
    List<Object> properties = new ArrayList<>();
    if (member == null) {
      properties.addAll(Json.asList(beans.get(0).get("properties")));
    } else if (!result.isVoid) {
      properties.add(Json.object("name", member, "type", payload.model));
    }
    if ("items".equals(member)) {
      // Any list may turn out to be a page, as PageHelper's do.
      for (String count : new String[] {"total", "page", "pageSize"}) {
        properties.add(Json.object("name", count, "type", Kind.INT.model()));
      }
      properties.add(Json.object("name", "hasMore", "type", Kind.BOOLEAN.model()));
    }
    model = Json.object("properties", properties, "beans", beans);
  }

  private Described describe(JavaType type, Slot slot, int depth) {
    Plan plan = depth > DEEPEST ? null : plans.plan(type.raw, slot);
    boolean wrapped =
        plan != null && plan.tagged != null && plan.tagged.tagPlace != TagPlace.PROPERTY;
    Kind kind =
        plan == null || plan.byMapper || wrapped || slot.writer != null ? Kind.ANY : plan.kind;
    if (kind == Kind.CONVERTED) {
      return describe(types.simpler(type), slot, depth + 1);
    }
    if (kind == Kind.BEAN) {
      return bean(type, plan, depth);
    }
    if (kind == Kind.LIST || kind == Kind.MAP) {
      // What is said of a map's keys decides how its values are written.
      boolean uniform = kind == Kind.LIST || (slot.selection.isBlank() && plans.rules.isEmpty());
      Slot inner = kind == Kind.LIST ? slot : plans.rootSlot(null, slot.scope.base);
      Described items =
          describe(uniform ? type.items() : JavaType.of(Object.class), inner, depth + 1);
      Described container =
          new Described(kind.model(), kind == Kind.LIST ? Shape.Form.ARRAY : Shape.Form.OBJECT);
      container.model.put("items", items.model);
      container.shape.items = items.shape;
      return container;
    }
    if (!kind.isScalar()) {
      return new Described(Kind.ANY.model(), Shape.Form.ANY);
    }
    if (!slot.plain || (slot.quoted && kind.isNumber())) {
      return new Described(Kind.STRING.model(), Shape.Form.STRING);
    }
    return new Described(
        kind == Kind.ENUM ? types.choices(type.raw).model() : kind.model(), form(kind));
  }

  private static Shape.Form form(Kind kind) {
    switch (kind) {
      case BOOLEAN:
        return Shape.Form.BOOLEAN;
      case BYTE:
      case SHORT:
      case INT:
        return Shape.Form.INTEGER;
      case FLOAT:
      case DOUBLE:
        return Shape.Form.NUMBER;
      default:
        return Shape.Form.STRING;
    }
  }

  private Described bean(JavaType type, Plan plan, int depth) {
    List<Object> key = Arrays.asList(type, plan.selection, plan.scope);
    if (described.containsKey(key)) {
      return described.get(key);
    }
    Described bean =
        new Described(Json.object("kind", "bean", "bean", beans.size()), Shape.Form.OBJECT);
    described.put(key, bean);
    List<Object> properties = new ArrayList<>();
    beans.add(Json.object("name", plan.type.getSimpleName(), "properties", properties));
    if (plan.tagged != null) {
      properties.add(Json.object("name", plan.tagged.tagName, "type", Kind.STRING.model()));
    }
    for (Slot slot : plan.slots) {
      JavaType held = slot.property.typeOut(type);
      boolean isTag = plan.tagged != null && slot.name.equals(plan.tagged.tagName);
      if (types.kind(held.raw) != Kind.OPAQUE && !slot.property.mapped.spread && !isTag) {
        Described property = describe(held, slot, depth + 1);
        bean.shape.properties.put(slot.name, property.shape);
        properties.add(
            Json.object(
                "name",
                slot.name,
                "type",
                property.model,
                "description",
                Descriptions.of(slot.property.annotations, plan.type, slot.property.javaName)));
      }
    }
    return bean;
  }

  /** One type, as the engine and the renderer each need it. */
  private static final class Described {
    final Map<String, Object> model;
    final Shape shape;

    Described(Map<String, Object> model, Shape.Form form) {
      this.model = model;
      shape = form == Shape.Form.ANY ? Shape.ANY : new Shape(form);
    }
  }
}
