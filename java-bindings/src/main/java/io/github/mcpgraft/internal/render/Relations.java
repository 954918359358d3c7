package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Lazy;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Tells which lazy relations have not been loaded, so that rendering does not load them. */
final class Relations {
  private final Map<Class<?>, Optional<Predicate<Object>>> tests = new ConcurrentHashMap<>();

  boolean isUnloaded(Object value) {
    if (value == null) {
      return false;
    }
    Optional<Predicate<Object>> test = tests.get(value.getClass());
    if (test == null) {
      test = Optional.ofNullable(Lazy.unloaded(value.getClass()));
      tests.put(value.getClass(), test);
    }
    return test.isPresent() && test.get().test(value);
  }

  /** Looks at the fields, since a getter that copies or counts a lazy relation would load it. */
  boolean isUnloaded(Object bean, Plan plan, Slot slot) {
    for (Accessor relation : slot.relations) {
      if (isUnloaded(relation.get(bean))) {
        return true;
      }
    }
    if (plan.pendingLoads != null && !slot.named) {
      for (Field field : slot.property.backing) {
        if (plan.pendingLoads.test(bean, field.getName())) {
          return true;
        }
      }
    }
    return false;
  }
}
