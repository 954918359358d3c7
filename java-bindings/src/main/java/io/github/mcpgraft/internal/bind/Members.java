package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.spec.InputRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The properties that callers see of one object, as the engine and the binder each need them. */
final class Members {
  final List<Map<String, Object>> models = new ArrayList<>();
  final List<String> names = new ArrayList<>();
  final List<InputRule> rules = new ArrayList<>();

  boolean anyRequired;
  boolean anyNullable;

  /** Some reader gives {@link BeanReader.Changes}, not a finished value. */
  boolean anyDeferred;

  /** Some value, here or further down, is set whatever the caller sends. */
  boolean anySupplied;

  private final List<Reader> readers = new ArrayList<>();

  /** Adds a property that no rule speaks of, and returns its index. */
  int add(Map<String, Object> model, Reader reader) {
    return add(model, reader, null);
  }

  /** Adds a property, and returns its index. */
  int add(Map<String, Object> model, Reader reader, InputRule rule) {
    rules.add(rule);
    models.add(model);
    names.add((String) model.get("name"));
    readers.add(reader);
    anyRequired |= model.containsKey("required");
    anyNullable |= model.containsKey("nullable");
    return readers.size() - 1;
  }

  Reader[] readers() {
    return readers.toArray(new Reader[0]);
  }
}
