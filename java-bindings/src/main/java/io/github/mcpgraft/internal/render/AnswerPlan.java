package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.spec.EnvelopeSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Tells the engine how to shape an endpoint's answer, by the rules that shape a method's result.
 */
public final class AnswerPlan {
  /**
   * A type graph may be as large as the application. Past this, objects are known by their keys.
   */
  private static final int MOST_CLASSES = 200;

  private final Plans plans;
  private final TypeModel types;
  private final Wrappers wrappers;
  private final ResultRules rules;
  private final AnswerTypes answer;
  private final Map<JavaType, Integer> numbers = new HashMap<>();
  private final List<Object> classes = new ArrayList<>();
  private boolean treatsAny;

  /** The plan for a handler of this return type. */
  public AnswerPlan(Plans plans, Wrappers wrappers, JavaType returned, ResultRules rules) {
    this.plans = plans;
    this.wrappers = wrappers;
    this.rules = rules;
    types = plans.types;
    answer = new AnswerTypes(returned, rules, types, wrappers);
  }

  /** Holds the tool's paths against the row, where its class is known. */
  public void check(OutputCheck check, Consumer<String> problems) {
    if (types.kind(answer.row.raw) == Kind.BEAN) {
      Selection inRow = new Selection();
      inRow.closed = rules.selection.closed;
      inRow.children.putAll(rules.selection.children);
      inRow.children.keySet().removeAll(answer.outerNames);
      check.paths(answer.row, inRow, "outputs", problems);
    }
  }

  /** Every path that the declared type can show. */
  public List<String> paths() {
    JavaType row = types.kind(answer.row.raw) == Kind.BEAN ? answer.row : JavaType.of(Object.class);
    return OutputPaths.of(plans, row, plans.rootSlot(rules.selection, types.root));
  }

  /**
   * The engine's form of it.
   *
   * @param isPaged whether callers ask for a page
   */
  public Map<String, Object> describe(boolean isPaged) {
    List<String> revealed = plans.revealedNames();
    revealed.addAll(rules.selection.revealedNames());
    Kind kind = types.kind(answer.whole.raw);
    boolean isRecord = types.kind(answer.payload.raw) == Kind.BEAN;
    Map<String, Object> plan =
        Json.object(
            "rule",
            rule(rules.selection),
            "envelopes",
            envelopes(),
            "ownKeys",
            isRecord ? keys(answer.payload.raw) : null,
            "enveloped",
            answer.isEnveloped,
            "opens",
            isPaged || rules.structured || rules.rows != null || !rules.selection.isBlank(),
            "writesData",
            kind == Kind.BEAN || kind == Kind.LIST || kind == Kind.MAP,
            "writesText",
            kind == Kind.STRING,
            "readOnly",
            rules.readOnly,
            "hasUncheckedOutputs",
            types.kind(answer.row.raw) != Kind.BEAN,
            "structured",
            rules.structured,
            "revealsText",
            rules.revealsText,
            "revealed",
            revealed,
            "budget",
            plans.budget);
    Map<String, Object> anywhere = new HashMap<>();
    Map<String, Object> concealed = new HashMap<>();
    plans.rules.forEach(
        (type, said) ->
            said.children.forEach(
                (name, node) -> {
                  if (type == Object.class) {
                    anywhere.put(name, node.treatment.describe());
                  } else if (node.treatment.hidden || node.treatment.masked) {
                    conceal(concealed, type, node);
                  }
                }));
    Stream.concat(plans.rules.keySet().stream(), plans.views.keySet().stream())
        .forEach(type -> number(JavaType.of(type)));
    Integer whole = number(answer.whole);
    Integer row = number(answer.row);
    plan.putAll(Json.object("anywhere", anywhere, "concealed", concealed));
    if (treatsAny) {
      plan.putAll(Json.object("classes", classes, "whole", whole, "row", row));
    }
    return plan;
  }

  private void conceal(Map<String, Object> concealed, Class<?> type, Selection node) {
    Map<String, Object> treatment = node.treatment.describe();
    treatment.keySet().retainAll(Arrays.asList("hidden", "mask"));
    for (String name : Arrays.asList(node.name, jsonName(type, node.name))) {
      concealed.merge(
          Names.fold(name), treatment, (one, other) -> node.treatment.hidden ? other : one);
    }
  }

  private String jsonName(Class<?> type, String name) {
    boolean isBean = name != null && types.kind(type) == Kind.BEAN;
    Property property = isBean ? types.bean(type).property(name) : null;
    return property == null ? name : property.name;
  }

  private List<String> keys(Class<?> type) {
    List<String> keys = new ArrayList<>();
    if (types.kind(type) == Kind.BEAN) {
      types.bean(type).properties.stream()
          .filter(one -> one.open)
          .forEach(one -> keys.add(one.name));
    }
    return keys;
  }

  private List<Object> envelopes() {
    List<Object> all = new ArrayList<>();
    wrappers.envelopes.forEach(
        (type, envelope) -> {
          if (envelope != null) {
            EnvelopeSpec spec = envelope.spec;
            all.add(
                Json.object(
                    "code", jsonName(type, spec.code),
                    "okCodes", spec.okCodes,
                    "message", jsonName(type, spec.message),
                    "data", jsonName(type, spec.data),
                    "total", jsonName(type, spec.total),
                    "keys", keys(type),
                    "returned", wrappers.of(answer.whole.raw) == envelope));
          }
        });
    return all;
  }

  private static Map<String, Object> rule(Selection node) {
    Map<String, Object> children = new HashMap<>();
    node.children.forEach((name, child) -> children.put(name, rule(child)));
    return Json.object(
        "name",
        node.name,
        "closed",
        node.closed,
        "named",
        node.named,
        "treatment",
        node.treatment.describe(),
        "children",
        children);
  }

  /** A class's place in the table; null if the type does not tell an object's members. */
  private Integer number(JavaType declared) {
    JavaType type = DeclaredResult.element(declared, types);
    Kind kind = types.kind(type.raw);
    boolean tells =
        kind == Kind.BEAN || (kind == Kind.MAP && types.kind(type.items().raw) != Kind.ANY);
    if (!tells
        || numbers.containsKey(type)
        || classes.size() >= MOST_CLASSES + plans.rules.size() + plans.views.size()) {
      return numbers.get(type);
    }
    numbers.put(type, classes.size());
    Map<String, Object> entry = new HashMap<>();
    classes.add(entry);
    Selection view = plans.view(type.raw);
    boolean ruled = plans.rules.containsKey(type.raw) || plans.views.containsKey(type.raw);
    treatsAny |= ruled;
    entry.putAll(Json.object("ruled", ruled, "view", view == null ? null : rule(view)));
    entry.putAll(
        kind == Kind.MAP
            ? Json.object("values", number(type.items()))
            : Json.object("members", members(type)));
    return numbers.get(type);
  }

  private Map<String, Object> members(JavaType type) {
    Map<String, Object> members = new HashMap<>();
    for (Property property : types.bean(type.raw).properties) {
      if (!property.open) {
        continue;
      }
      Selection none = new Selection();
      Map<String, Object> treatment = plans.treatment(type.raw, property, none).describe();
      if (plans.omission(type.raw, property, none) == Plans.Omission.MARKED) {
        treatment.put("marked", true);
      }
      treatsAny |= !treatment.isEmpty();
      members.put(
          property.name,
          Json.object(
              "java", Names.fold(property.javaName),
              "class", number(property.typeOut(type)),
              "treatment", treatment));
    }
    return members;
  }
}
