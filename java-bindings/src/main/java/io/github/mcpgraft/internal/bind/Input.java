package io.github.mcpgraft.internal.bind;

import java.util.List;
import java.util.Map;

/** A type that callers can send: what the engine checks, and what reads the result. */
final class Input {
  final Map<String, Object> model;
  final Reader reader;

  /** If it is a bean or a map with named keys, that; else null. */
  BeanInput bean;

  Input(Map<String, Object> model, Reader reader) {
    this.model = model;
    this.reader = reader;
  }

  /** A bean in the model's table. */
  static final class BeanInput {
    final BeanReader reader = new BeanReader();
    final Members members;
    List<Part> parts;
    int index;
    boolean complete;

    BeanInput(Members members) {
      this.members = members;
    }
  }
}
