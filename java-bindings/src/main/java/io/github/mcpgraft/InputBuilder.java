package io.github.mcpgraft;

import io.github.mcpgraft.internal.bind.Literals;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.InputRule;
import java.util.Arrays;

/**
 * Shapes one parameter, bean property or map key. What it says overrides the annotations.
 *
 * <pre>{@code
 * tool.input("status", status -> status.labels("0", "active", "1", "off").defaultValue("active"));
 * }</pre>
 */
public final class InputBuilder {
  private final EntrySpec tool;
  private final InputRule rule;

  InputBuilder(EntrySpec tool, InputRule rule) {
    this.tool = tool;
    this.rule = rule;
    rule.shaped = true;
  }

  /** The name that callers use. */
  public InputBuilder name(String name) {
    return tool.record(this, () -> rule.name = name);
  }

  /** Tells the model what to send. */
  public InputBuilder description(String description) {
    return tool.record(this, () -> rule.description = description);
  }

  /** A sample value for the schema. */
  public InputBuilder example(Object example) {
    return tool.record(this, () -> rule.example = example);
  }

  /** It must be given. */
  public InputBuilder required() {
    return tool.record(this, () -> rule.required = true);
  }

  /** It may be left out. A primitive parameter needs a {@link #defaultValue} instead. */
  public InputBuilder optional() {
    return tool.record(this, () -> rule.required = false);
  }

  /** The value when none is given. */
  public InputBuilder defaultValue(Object value) {
    return tool.record(this, () -> rule.defaultValue = value);
  }

  /** An explicit null clears it. Otherwise null means absent, which is what many clients mean. */
  public InputBuilder clearable() {
    return tool.record(this, () -> rule.clearable = true);
  }

  /** The least and the greatest number, both allowed. On a list it holds for each item. */
  public InputBuilder range(Number least, Number greatest) {
    return min(least).max(greatest);
  }

  /** The least number. */
  public InputBuilder min(Number least) {
    return constrain("min", least);
  }

  /** The greatest number. */
  public InputBuilder max(Number greatest) {
    return constrain("max", greatest);
  }

  /** The least and the greatest length of a text, list or map. */
  public InputBuilder size(int least, int greatest) {
    String fault =
        "size(" + least + ", " + greatest + ") needs a least size from 0 up to the greatest.";
    return tool.policy.holds(least >= 0 && greatest >= least, fault)
        ? constrain("minSize", least).constrain("maxSize", greatest)
        : this;
  }

  /** A regular expression that the whole text must match. */
  public InputBuilder pattern(String regex) {
    return constrain("pattern", regex);
  }

  /** The only texts or numbers that pass. */
  public InputBuilder oneOf(Object... values) {
    return constrain("allowed", Literals.json(Arrays.asList(values)));
  }

  /**
   * Callers send a label and the method gets its code: {@code labels("0", "active", "1", "off")}.
   */
  public InputBuilder labels(Object... codesAndLabels) {
    return tool.record(this, () -> rule.labels = new Choices(codesAndLabels));
  }

  /**
   * Callers send this nested input of an endpoint as an argument of its own: {@code
   * params.beginTime} becomes {@code beginTime}.
   */
  public InputBuilder lifted() {
    return ofEndpoint("lifted", () -> rule.lifted = true);
  }

  /**
   * It is a date, which an endpoint gets in this pattern, such as {@code yyyy-MM-dd}, or as {@code
   * millis}. Callers may spell it in any usual way.
   */
  public InputBuilder datePattern(String pattern) {
    return ofEndpoint("datePattern", () -> rule.datePattern = pattern);
  }

  /** The class to bind, where the declared one is abstract, {@code Object} or a map's value. */
  public InputBuilder type(Class<?> type) {
    return tool.record(this, () -> rule.type = type);
  }

  /**
   * Callers send an id and the method gets the entity. Unless renamed, {@code pet} becomes {@code
   * petId}, and a list {@code roles} becomes {@code roleIds}.
   */
  @SuppressWarnings("unchecked")
  public <K> InputBuilder lookup(Class<K> idType, Lookup<K> lookup) {
    return tool.record(this, () -> rule.lookup = (Lookup<Object>) lookup).type(Kind.boxed(idType));
  }

  private InputBuilder ofEndpoint(String name, Runnable setting) {
    String fault = name + " is for the inputs of an endpoint. Remove it.";
    return tool.policy.holds(tool.endpoint() != null, fault) ? tool.record(this, setting) : this;
  }

  private InputBuilder constrain(String key, Object value) {
    return tool.record(this, () -> rule.constraints.put(key, value));
  }
}
