package io.github.mcpgraft;

import io.github.mcpgraft.internal.bind.InputRule;
import io.github.mcpgraft.internal.bind.Literals;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import java.util.Arrays;

/** Shapes one parameter, bean property or map key. What it says overrides the annotations. */
public final class InputBuilder {
  private final InputRule rule;

  InputBuilder(InputRule rule) {
    this.rule = rule;
    rule.shaped = true;
  }

  /** The name that callers use. */
  public InputBuilder name(String name) {
    rule.name = name;
    return this;
  }

  /** Tells the model what to send. */
  public InputBuilder description(String description) {
    rule.description = description;
    return this;
  }

  /** A sample value for the schema. */
  public InputBuilder example(Object example) {
    rule.example = example;
    return this;
  }

  /** It must be given. */
  public InputBuilder required() {
    rule.required = true;
    return this;
  }

  /** It may be left out. A primitive parameter needs a {@link #defaultValue} instead. */
  public InputBuilder optional() {
    rule.required = false;
    return this;
  }

  /** The value when none is given. */
  public InputBuilder defaultValue(Object value) {
    rule.defaultValue = value;
    return this;
  }

  /** An explicit null clears it. Otherwise null means absent, which is what many clients mean. */
  public InputBuilder clearable() {
    rule.clearable = true;
    return this;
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
    if (least < 0 || greatest < least) {
      throw new Misuse(
          "size(" + least + ", " + greatest + ") needs a least size from 0 up to the greatest.");
    }
    return constrain("minSize", least).constrain("maxSize", greatest);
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
    rule.labels = new Choices(codesAndLabels);
    return this;
  }

  /** The class to bind, where the declared one is abstract, {@code Object} or a map's value. */
  public InputBuilder type(Class<?> type) {
    rule.type = type;
    return this;
  }

  /**
   * Callers send an id and the method gets the entity. Unless renamed, {@code pet} becomes {@code
   * petId}, and a list {@code roles} becomes {@code roleIds}.
   */
  @SuppressWarnings("unchecked")
  public <K> InputBuilder lookup(Class<K> idType, Lookup<K> lookup) {
    rule.lookup = (Lookup<Object>) lookup;
    return type(Kind.boxed(idType));
  }

  private InputBuilder constrain(String key, Object value) {
    rule.constraints.put(key, value);
    return this;
  }
}
