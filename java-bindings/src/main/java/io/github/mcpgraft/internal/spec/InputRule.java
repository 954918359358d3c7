package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.Lookup;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Misuse;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** What a team has said of one input, and of those inside it: a tree of paths. */
public final class InputRule {
  /** The name that callers use, or null. */
  public String name;

  /** The description, or null. */
  public String description;

  /** A sample value, or null. */
  public Object example;

  /** Whether it must be given; null if the team has not said. */
  public Boolean required;

  /** The default, or null. */
  public Object defaultValue;

  /** Whether an explicit null clears it. */
  public boolean clearable;

  /** It is one of the tool's own arguments, however deep it lies in an endpoint's request. */
  public boolean lifted;

  /** The pattern in which an endpoint takes it as a date, or null. */
  public String datePattern;

  /** Keys to add to the engine's model of its type. */
  public final Map<String, Object> constraints = new LinkedHashMap<>(0);

  /** The labels of its codes, or null. */
  public Choices labels;

  /** A narrower class to bind, or the class of the id to look up; else null. */
  public Class<?> type;

  /** Finds it from an id, or null. */
  public Lookup<Object> lookup;

  /** Whether it has a value that never changes. */
  public boolean fixed;

  /** That value. */
  public Object fixedValue;

  /** Gives its value for each call, or null. */
  public Function<Call, Object> fromCall;

  /** An allow-list names it, which opens all that is inside it. */
  public boolean listed;

  /** The team has shaped it, and so means callers to send it. */
  public boolean shaped;

  /** The inputs inside it, by name. */
  public final Map<String, InputRule> children = new LinkedHashMap<>(0);

  /** The node at a dotted path, made if need be. */
  public InputRule at(String path) {
    InputRule node = this;
    for (String step : path.split("\\.", -1)) {
      node.children.putIfAbsent(step, new InputRule());
      node = node.children.get(step);
    }
    return node;
  }

  /** Whether the caller has a say in it, or in anything inside it. */
  public boolean reachesCaller() {
    boolean reaches = children.isEmpty() || listed;
    for (InputRule child : children.values()) {
      reaches |= child.reachesCaller();
    }
    return reaches && !isSupplied();
  }

  /** Takes these nodes as children, beside those it has. */
  public void absorb(Map<String, InputRule> nodes) {
    for (Map.Entry<String, InputRule> node : nodes.entrySet()) {
      if (children.put(node.getKey(), node.getValue()) != null) {
        throw new Misuse(
            "the input \"%s\" is named by two paths. Start both inside the bean.", node.getKey());
      }
    }
  }

  public boolean isSupplied() {
    return fixed || fromCall != null;
  }
}
