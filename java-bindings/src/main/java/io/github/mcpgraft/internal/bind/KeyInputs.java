package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Creator;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.spec.InputRule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Describes the keys that a team names, of a map or of an object that is made from one. */
final class KeyInputs {
  private final Binding binding;
  private final TypeModel types;
  private final BeanInputs beans;

  KeyInputs(Binding binding, BeanInputs beans) {
    this.binding = binding;
    this.beans = beans;
    types = binding.types;
  }

  /** The named keys make a map, from which a converter or the mapper makes the object. */
  BeanReader flattened(JavaType type, Site site, Members arguments) {
    if (site.updating) {
      throw site.misuse(
          "is made whole from its keys, so it cannot be loaded first. Remove loadFirst.");
    }
    site.untyped = !binding.convertsFromMap(type);
    Function<Object, Object> make =
        site.untyped
            ? binding.mapped.reading(site.scope.takes(type).run, type, site)
            : types.conversion(type.raw).in;
    List<Part> all = parts(arguments, JavaType.of(Object.class).map(), site);
    for (int i = 0; i < all.size(); i++) {
      all.get(i).position = i;
    }
    BeanReader reader = new BeanReader();
    reader.maker =
        new Creator(
            all.size(),
            position -> true,
            (values, given) -> {
              Map<String, Object> map = new LinkedHashMap<>();
              for (int i = 0; i < values.length; i++) {
                if (given[i]) {
                  map.put(all.get(i).key, values[i]);
                }
              }
              return make.apply(map);
            });
    reader.complete(all, arguments);
    return reader;
  }

  List<Part> parts(Members members, JavaType type, Site site) {
    List<Part> all = new ArrayList<>();
    for (Map.Entry<String, InputRule> key : site.rule.children.entrySet()) {
      InputRule rule = key.getValue();
      JavaType held = type.items();
      if (types.kind(held.raw) == Kind.ANY
          && rule.type == null
          && !rule.isSupplied()
          && rule.labels == null) {
        held = site.untyped && rule.children.isEmpty() ? held : JavaType.of(implied(rule));
      }
      Part part = new Part();
      part.key = key.getKey();
      if (beans.add(
          part, new Site(site, key.getKey(), held, new Annotated(), rule), key.getKey(), members)) {
        all.add(part);
      }
    }
    return all;
  }

  /** The class of a key whose map declares none. */
  private static Class<?> implied(InputRule rule) {
    return rule.children.isEmpty() ? String.class : Map.class;
  }
}
