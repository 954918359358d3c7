package io.github.mcpgraft.internal.expose;

import io.github.mcpgraft.Precondition;
import io.github.mcpgraft.internal.bind.InputRules;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.render.ResultRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that a team has said of how one tool's values are shaped. */
public final class ToolRules {
  /** The server's own rules. */
  public final Values values;

  /** The inputs. */
  public final InputRules inputs = new InputRules();

  /** The result. */
  public final ResultRules result = new ResultRules();

  /** The words for failures. */
  public final Failures failures;

  /** The overload's parameter types, or null. */
  public List<Class<?>> parameterTypes;

  /** Callers may set every property of a bean that the tool writes. */
  public boolean allInputs;

  /** The parameter whose value is the result, or null. */
  public String returnedArgument;

  /** What a write's row count must be, or null. */
  public RowCount rowCount;

  /** Each precondition, with what the caller is told if it does not hold. */
  public final Map<Precondition, String> preconditions = new LinkedHashMap<>(0);

  /** What is wrong with the tool. */
  public final List<String> problems = new ArrayList<>(0);

  /** Rules that say nothing yet. */
  public ToolRules(Values values) {
    this.values = values;
    failures = new Failures(values.failures);
  }
}
