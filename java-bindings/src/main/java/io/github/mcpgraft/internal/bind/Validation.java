package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.render.Failures;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Runs the host's Bean Validation where a controller would: on {@code @Valid} parameters. */
public final class Validation {
  private final Consumer<Runnable> onClose;
  private Object validator;
  private boolean sought;

  Validation(Object validator, Consumer<Runnable> onClose) {
    this.validator = validator;
    this.onClose = onClose;
  }

  /** A check of one parameter; null if the host has no validator. */
  Consumer<Object> check(Class<?> host, String prefix, List<Object> groups) {
    Object found = validator(host);
    if (found == null) {
      return null;
    }
    Method validate = Reflect.method(found.getClass(), "validate", Object.class, Class[].class);
    Class<?>[] classes = groups.toArray(new Class<?>[0]);
    return value -> {
      boolean many = value instanceof Collection || value instanceof Object[];
      Collection<?> beans =
          value instanceof Object[]
              ? Arrays.asList((Object[]) value)
              : many ? (Collection<?>) value : Collections.singleton(value);
      int index = 0;
      for (Object bean : beans) {
        Collection<?> violations = (Collection<?>) Reflect.invoke(validate, found, bean, classes);
        if (!violations.isEmpty()) {
          throw new ToolException(
              Failures.violations(many ? prefix + "[" + index + "]" : prefix, violations));
        }
        index++;
      }
    };
  }

  private Object validator(Class<?> host) {
    if (validator == null && !sought) {
      sought = true;
      validator = build(host);
    }
    return validator;
  }

  private Object build(Class<?> host) {
    Throwable fault = null;
    for (String entry :
        Arrays.asList("javax.validation.Validation", "jakarta.validation.Validation")) {
      Class<?> api = Reflect.load(entry, host);
      try {
        if (api != null) {
          Object factory =
              Reflect.invoke(Reflect.method(api, "buildDefaultValidatorFactory"), null);
          if (Reflect.method(factory.getClass(), "close") != null) {
            onClose.accept(() -> Reflect.call(factory, "close"));
          }
          return Reflect.call(factory, "getValidator");
        }
      } catch (RuntimeException | LinkageError noProvider) {
        fault = noProvider;
      }
    }
    Log.MAIN.log(
        Log.Level.WARN,
        "@Valid parameters get only the schema's checks, since no Bean Validation provider starts.",
        fault);
    return null;
  }
}
