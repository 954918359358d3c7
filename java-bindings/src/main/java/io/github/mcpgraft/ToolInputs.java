package io.github.mcpgraft;

import io.github.mcpgraft.internal.bind.InputRule;
import io.github.mcpgraft.internal.expose.ToolRules;
import io.github.mcpgraft.internal.expose.Values;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What callers may send to a tool. A path is dotted; it starts inside a lone bean parameter, and
 * else at a parameter's name.
 *
 * @param <B> the builder
 */
public abstract class ToolInputs<B extends ToolInputs<B>> extends ToolListing<B> {
  final ToolRules rules;

  ToolInputs(Values values) {
    rules = new ToolRules(values);
  }

  /** Chooses among overloads. */
  public B parameterTypes(Class<?>... types) {
    rules.parameterTypes = Arrays.asList(types);
    return self();
  }

  /** Names the parameters, for an interface that has no class to tell them. */
  public B parameterNames(String... names) {
    rules.inputs.parameterNames = Arrays.asList(names);
    return self();
  }

  /**
   * The only bean properties that a caller may set. Those of a lone bean parameter become the
   * tool's own arguments.
   */
  public B inputs(String... paths) {
    rules.inputs.restricted = true;
    for (String path : paths) {
      rules.inputs.root.at(path).listed = true;
    }
    return self();
  }

  /** Lets callers of a writing tool set every property, but for free-form maps and ignored ones. */
  public B allInputs() {
    rules.allInputs = true;
    return self();
  }

  /** Shapes one input, and opens it to callers if it is a single value. */
  public B input(String path, Consumer<InputBuilder> shape) {
    shape.accept(new InputBuilder(rules.inputs.root.at(path)));
    return self();
  }

  /** Gives an input a value that callers neither see nor change. */
  public B fixed(String path, Object value) {
    InputRule rule = rules.inputs.root.at(path);
    rule.fixed = true;
    rule.fixedValue = value;
    exposed.guards.add("fixed " + path);
    return self();
  }

  /** Gives an input a value that depends on who calls, such as a tenant. Null refuses the call. */
  public B fromCaller(String path, Function<McpContext, ?> value) {
    rules.inputs.root.at(path).fromCall = call -> value.apply(call.context());
    exposed.guards.add("fromCaller " + path);
    return self();
  }

  /**
   * Makes the tool an update: the stored entity is loaded by its id, what the caller sent is
   * applied to a copy, and the method gets that to save. Omitted properties keep their values.
   */
  @SuppressWarnings("unchecked")
  public <K> B loadFirst(String idPath, Class<K> idType, Lookup<K> stored) {
    rules.inputs.storedId = idPath;
    rules.inputs.stored = (Lookup<Object>) stored;
    return input(idPath, id -> id.required().type(idType));
  }

  /**
   * Acknowledges that {@link #loadFirst}'s loader may leave these lists of the entity empty, and
   * that the method then loses nothing. Otherwise such a call is refused, unless it sends the list.
   */
  public B mayBeEmpty(String... properties) {
    for (String property : properties) {
      rules.inputs.mayBeEmpty.add(property);
      exposed.guards.add("may be empty " + property);
    }
    return self();
  }

  /** Refuses the call with this message, before the method runs, unless the condition holds. */
  public B precondition(String refusal, Precondition condition) {
    rules.preconditions.put(condition, refusal);
    // Numbered, since wording is no part of the surface and equal lines would merge.
    exposed.guards.add("precondition " + rules.preconditions.size());
    return self();
  }
}
