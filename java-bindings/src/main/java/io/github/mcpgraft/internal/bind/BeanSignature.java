package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.InputRules;
import java.util.Collections;
import java.util.Map;

/** A bean on its own as a set of inputs, such as the form that a user fills in. */
public final class BeanSignature {
  /** The engine's model, whose properties are the bean's. */
  public final Map<String, Object> model;

  private final BeanReader reader;

  /** Describes a class. It throws a {@link Misuse} if callers cannot fill one. */
  public BeanSignature(Binding binding, Class<?> type) {
    if (binding.types.kind(type) != Kind.BEAN) {
      throw new Misuse(
          type.getSimpleName() + " is not a bean. Use a class with a property for each answer.");
    }
    JavaType resolved = JavaType.of(type);
    Site site = new Site(null, "answer", resolved, new Annotated(), null);
    site.open = true;
    site.groups = Collections.emptyList();
    BeanInputs beans =
        new BeanInputs(
            binding,
            new InputRules(),
            problem -> {
              throw new Misuse(problem);
            });
    Members members = new Members();
    reader = beans.flattened(resolved, site, members);
    model = Json.object("properties", members.models, "beans", beans.table);
  }

  /** The bean that these checked bytes hold. */
  public Object read(byte[] checked) {
    try {
      return reader.read(new Checked(null, checked, 0));
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    }
  }
}
