package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.bind.BeanReader.Changes;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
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

  /** Loads and changes the stored entity that it stands for; else null. */
  Update update;

  /** Its name in the source, by which a guard's expression knows it; or null. */
  String compiledName;

  /** Its name among a request's parameters; null if over HTTP it comes another way. */
  String formName;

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

  /** Has a form bean read so that what the caller sent can be told from its defaults. */
  void keepChanges(Reader[] readers) {
    if (flattened != null) {
      for (Part property : flattened.parts()) {
        BeanReader.keepChanges(readers, property.index);
      }
    } else {
      BeanReader.keepChanges(readers, part.index);
    }
  }

  /** Adds what would have carried it over HTTP. */
  void addTo(FormParameters form, Object argument, Object[] values) {
    if (formName != null) {
      Object sent = part.index < 0 ? null : values[part.index];
      form.addArgument(
          formName,
          flattened != null
              ? new Changes(flattened, values)
              : sent instanceof Changes ? sent : argument);
    }
  }

  /** The value that a precondition sees. */
  Object initial(Object[] values, Checked in) throws Exception {
    if (paging != null) {
      return paging.apply(values);
    }
    return update == null
        ? BeanReader.settle(given(values, in), null, in)
        : update.load(values, (Changes) given(values, in));
  }

  /** The value that the method gets. */
  Object finish(Object initial, Object[] values, Checked in) throws Exception {
    Object value =
        update == null ? initial : update.apply(initial, (Changes) given(values, in), in);
    if (validator != null && value != null) {
      validator.accept(value);
    }
    return value;
  }
}
