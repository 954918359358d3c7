package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Accessor;
import java.util.Map;

/**
 * One parameter of a method, property of a bean or named key of a map, and where its value comes
 * from.
 */
final class Part {
  /** Its place among the caller's values; -1 if the caller has no say. */
  int index = -1;

  /** Gives the value when the caller does not; null if it is then left alone. */
  Reader fallback;

  /** Its place among the creator's parameters, or -1. */
  int position = -1;

  /** Its creator has a value of its own for it. */
  boolean defaulted;

  /** Its creator refuses null for it. */
  boolean demanded;

  /** The key, if it belongs to a map. */
  String key;

  /** What it is; null if it is closed to callers and has no value from the server. */
  Site site;

  /** If it is a bean, what callers see of it. */
  Members members;

  /** Makes it from its bean's own values, if its properties stand among those; else null. */
  BeanReader spread;

  Accessor setter;

  /** Null if it cannot be read back. */
  Accessor getter;

  /** The value, {@link Checked#NULL} or a {@link BeanReader.Changes}; null if there is none. */
  Object value(Object[] values, Checked in) throws Exception {
    if (spread != null) {
      return new BeanReader.Changes(spread, values);
    }
    Object value = index < 0 ? null : values[index];
    return value != null || fallback == null ? value : fallback.read(in);
  }

  Object get(Object owner) {
    if (key != null) {
      return ((Map<?, ?>) owner).get(key);
    }
    return getter == null ? null : getter.get(owner);
  }

  @SuppressWarnings("unchecked")
  void set(Object owner, Object value) {
    if (key != null) {
      ((Map<String, Object>) owner).put(key, value);
    } else {
      setter.set(owner, value);
    }
  }
}
