package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Lazy;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Tells which lazy relations have not been loaded, so that rendering does not load them. */
final class Relations {
  private static final Predicate<Object> NEVER = value -> false;

  private final Map<Class<?>, Predicate<Object>> tests = new ConcurrentHashMap<>();

  boolean isUnloaded(Object value) {
    return value != null && testFor(value).test(value);
  }

  private Predicate<Object> testFor(Object value) {
    Predicate<Object> test = tests.get(value.getClass());
    if (test == null) {
      test = Lazy.unloaded(value.getClass());
      test = test == null ? NEVER : test;
      tests.put(value.getClass(), test);
    }
    return test;
  }

  /** Looks at the fields, since a getter that copies or counts a lazy relation would load it. */
  boolean isUnloaded(Object bean, Plan plan, Slot slot) {
    for (Accessor relation : slot.relations) {
      Object value = relation.get(bean);
      if (value != null && value.getClass() != slot.neverLazy) {
        Predicate<Object> test = testFor(value);
        if (test == NEVER) {
          slot.neverLazy = value.getClass();
        } else if (test.test(value)) {
          return true;
        }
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
