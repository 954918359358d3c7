package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.Lookup;
import io.github.mcpgraft.internal.bind.BeanReader.Changes;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Lazy;
import java.util.function.Consumer;
import java.util.function.Function;

/** One parameter of a method, and how it gets its value. */
final class Parameter {
  /** Null if it has none. */
  final String name;

  final JavaType type;
  final Annotated annotations;
  final Part part = new Part();

  /** Makes it from the paging inputs; else null. */
  Function<Object[], Object> paging;

  /** Makes it from the tool's own arguments; else null. */
  BeanReader flattened;

  /** Loads the stored entity that it updates; else null. */
  Lookup<Object> stored;

  /** The index of that entity's id among the arguments, or else among the bean's own values. */
  int idIndex;

  boolean idIsArgument;

  /** The host's validator, or null. */
  Consumer<Object> validator;

  Parameter(String name, JavaType type, Annotated annotations) {
    this.name = name;
    this.type = type;
    this.annotations = annotations;
  }

  /** Whether the server fills it, with nothing from the caller's arguments but a page. */
  boolean isHidden() {
    return paging != null || (part.index < 0 && part.fallback != null);
  }

  private Object given(Object[] values, Checked in) throws Exception {
    return flattened != null ? new Changes(flattened, values) : part.value(values, in);
  }

  /** The value that a precondition sees. */
  Object initial(Object[] values, Checked in) throws Exception {
    if (paging != null) {
      return paging.apply(values);
    }
    if (stored == null) {
      return BeanReader.settle(given(values, in), null, in);
    }
    Object id = (idIsArgument ? values : ((Changes) given(values, in)).values)[idIndex];
    Object entity = TypeInputs.present(stored.find(id), type.raw.getSimpleName(), id);
    // A field that was set on a proxy would never reach the entity.
    Function<Object, Object> behind = Lazy.entityBehind(entity.getClass());
    return type.raw.cast(behind == null ? entity : behind.apply(entity));
  }

  /** The value that the method gets. */
  Object finish(Object initial, Object[] values, Checked in) throws Exception {
    Object value = stored == null ? initial : BeanReader.settle(given(values, in), initial, in);
    if (validator != null && value != null) {
      validator.accept(value);
    }
    return value;
  }
}
