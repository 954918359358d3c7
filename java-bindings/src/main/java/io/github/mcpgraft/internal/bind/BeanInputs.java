package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.Input.BeanInput;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.JsonRules;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.TypeModel;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Decides which properties of each bean a caller may set, and keeps one model's table of beans. */
final class BeanInputs {

  final List<Map<String, Object>> table = new ArrayList<>();
  final Parts parts;

  private final TypeModel types;
  private final Consumer<String> problems;
  private final Map<List<Object>, BeanInput> known = new HashMap<>();

  BeanInputs(Binding binding, InputRules rules, Consumer<String> problems) {
    types = binding.types;
    this.problems = problems;
    parts = new Parts(new TypeInputs(binding, this), rules);
  }

  /** The input for a bean, or for a map whose keys are named. */
  Input of(JavaType type, Site site) {
    List<String> ignored = JsonRules.ignoredNames(site.annotations, "allowSetters");
    Object rule = site.rule.children.isEmpty() ? null : site.rule;
    List<Object> key = Arrays.asList(type, rule, site.open, site.updating, site.groups, ignored);
    BeanInput bean = known.get(key);
    if (bean == null) {
      bean = begin(type, site, new Members());
      bean.index = table.size();
      known.put(key, bean);
      Class<?> erased = type.raw;
      String description = type.is(Map.class) ? null : types.bean(erased).description();
      table.add(
          Json.object(
              "name",
              erased.getSimpleName(),
              "description",
              description,
              "properties",
              bean.members.models));
      fill(bean, type, site);
    }
    Input input = new Input(Json.object("kind", "bean", "bean", bean.index), bean.reader);
    input.bean = bean;
    return input;
  }

  /** A bean whose properties become the tool's own arguments. */
  BeanReader flattened(JavaType type, Site site, Members arguments) {
    BeanInput bean = begin(type, site, arguments);
    fill(bean, type, site);
    return bean.reader;
  }

  private BeanInput begin(JavaType type, Site site, Members members) {
    Class<?> erased = type.raw;
    BeanInput bean = new BeanInput(members);
    if (type.is(Map.class)) {
      boolean textKeys = type.argument(Map.class, 0).raw.isAssignableFrom(String.class);
      bean.reader.blank = textKeys ? Containers.factory(erased, String.class) : null;
    } else {
      bean.reader.creator = types.bean(erased).creator;
      if (bean.reader.creator != null && bean.reader.creator.getParameterCount() == 0) {
        bean.reader.blank = Accessor.creating(bean.reader.creator)::create;
      }
    }
    if (bean.reader.blank == null && bean.reader.creator == null) {
      throw TypeInputs.unreadable(
          type,
          site,
          Modifier.isAbstract(erased.getModifiers())
              ? "is abstract"
              : "has no constructor that takes nothing, or whose parameters have names");
    }
    return bean;
  }

  private void fill(BeanInput input, JavaType type, Site site) {
    List<Part> all =
        type.is(Map.class)
            ? keys(input.members, type, site)
            : properties(input.members, type, site);
    input.reader.complete(all, input.members);
    input.complete = true;
  }

  private List<Part> keys(Members members, JavaType type, Site site) {
    List<Part> all = new ArrayList<>();
    for (Map.Entry<String, InputRule> key : site.rule.children.entrySet()) {
      InputRule rule = key.getValue();
      JavaType held = type.items();
      if (types.kind(held.raw) == Kind.ANY
          && rule.type == null
          && !rule.isSupplied()
          && rule.labels == null) {
        held = JavaType.of(implied(rule));
      }
      Part part = new Part();
      part.key = key.getKey();
      if (add(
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

  private List<Part> properties(Members members, JavaType type, Site site) {
    Bean bean = types.bean(type.raw);
    List<String> ignored = JsonRules.ignoredNames(site.annotations, "allowSetters");
    Map<Property, InputRule> rules = rules(bean, site, ignored);
    List<Part> all = new ArrayList<>();
    for (Property property : bean.properties) {
      InputRule rule = rules.get(property);
      boolean allowed =
          rule != null
              || (site.open
                  && property.settable
                  && !property.hiddenIn
                  && !property.isAmong(ignored));
      Part part = new Part();
      part.position = property.position;
      part.setter = property.sink() == null ? null : Accessor.writing(property.sink());
      part.getter = property.source() == null ? null : Accessor.reading(property.source());
      boolean added = false;
      if (allowed) {
        Site inner =
            new Site(
                site, property.javaName, types.typeIn(type, property), property.annotations, rule);
        inner.owner = bean.type;
        inner.description =
            JsonRules.description(property.annotations, bean.type, property.javaName);
        added = add(part, inner, property.name, members);
      }
      // An immutable bean is rebuilt by an update, and keeps what is closed to callers.
      boolean carried =
          site.updating
              && bean.creator.getParameterCount() > 0
              && part.setter != null
              && part.getter != null;
      if (added || carried || property.position >= 0) {
        all.add(part);
      }
    }
    return all;
  }

  private Map<Property, InputRule> rules(Bean bean, Site site, List<String> ignored) {
    Map<Property, InputRule> rules = new HashMap<>();
    for (Map.Entry<String, InputRule> entry : site.rule.children.entrySet()) {
      Property property = bean.property(entry.getKey());
      String opening = "the input \"" + site.pathOf(entry.getKey()) + "\" is named, but ";
      String member = bean.type.getSimpleName() + "." + entry.getKey();
      if (property == null) {
        problems.accept(opening + bean.lacks(entry.getKey()));
      } else if (property.position < 0 && property.sink() == null) {
        problems.accept(
            opening + member + " has no setter, field or constructor parameter. Remove the path.");
      } else if ((property.hiddenIn || property.isAmong(ignored))
          && entry.getValue().reachesCaller()) {
        problems.accept(
            opening
                + "the host's annotations keep "
                + member
                + " from callers. Remove the path, or use fixed(...) or fromCaller(...).");
      } else {
        rules.put(property, entry.getValue());
      }
    }
    return rules;
  }

  /**
   * Adds a part. One that callers cannot send stays closed, which is a fault only if it was named.
   */
  private boolean add(Part part, Site site, String jsonName, Members members) {
    try {
      parts.describe(part, site, jsonName, members);
      return part.index >= 0 || part.fallback != null;
    } catch (Misuse misuse) {
      if (site.isNamed()) {
        problems.accept(misuse.getMessage());
      }
      return false;
    }
  }
}
