package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Scope;
import io.github.mcpgraft.internal.model.TypeModel;

/** Opens Spring's {@code MappingJacksonValue}, in which a controller says what is to be shown. */
final class JacksonViews {
  private static final String HOLDER =
      "org.springframework.http.converter.json.MappingJacksonValue";

  private JacksonViews() {}

  /** The scope under a holder's view and filters; null for any other value. */
  static Scope scopeOf(Object value, TypeModel types) {
    Class<?> type = value.getClass();
    while (type != null && !type.getName().equals(HOLDER)) {
      type = type.getSuperclass();
    }
    if (type == null) {
      return null;
    }
    // Filters came with Spring 4.2.
    boolean filtered = Reflect.method(type, "getFilters") != null;
    return types.viewed(
        (Class<?>) Reflect.call(value, "getSerializationView"),
        filtered ? Reflect.call(value, "getFilters") : null);
  }

  static Object valueOf(Object holder) {
    return Reflect.call(holder, "getValue");
  }
}
