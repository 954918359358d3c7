package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.Input.BeanInput;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.Creator;
import io.github.mcpgraft.internal.model.Descriptions;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.spec.InputRule;
import io.github.mcpgraft.internal.spec.InputRules;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Decides which properties of each bean a caller may set, and keeps one model's table of beans. */
final class BeanInputs {

  final List<Map<String, Object>> table = new ArrayList<>();
  final Parts parts;

  private final Binding binding;
  private final KeyInputs keys;
  private final TypeModel types;
  private final Consumer<String> problems;
  private final Map<List<Object>, BeanInput> known = new HashMap<>();
  private boolean takesKeys;

  BeanInputs(Binding binding, InputRules rules, Consumer<String> problems) {
    this.binding = binding;
    types = binding.types;
    this.problems = problems;
    keys = new KeyInputs(binding, this);
    parts = new Parts(new TypeInputs(binding, this), rules);
  }

  /** Whether a caller can set the properties of some object. */
  boolean takesProperties() {
    return takesKeys || !table.isEmpty();
  }

  /** Notes an object that other code makes from the caller's keys, which must be open or named. */
  void noteKeys(Site site) {
    takesKeys = true;
    if (!site.open && site.rule.children.isEmpty()) {
      throw site.misuse(
          "would take any key from a caller. Name its keys in inputs(...), or give it a value with fixed(...) or fromCaller(...).");
    }
  }

  /** Gives a parameter the scope of its view. What is inside it inherits one. */
  void giveScope(Site site) {
    site.scope = site.scope != null ? site.scope : types.viewOf(site.annotations);
  }

  /** The input for a bean, or for a map whose keys are named. */
  Input of(JavaType type, Site site) {
    Object rule = site.rule.children.isEmpty() ? null : site.rule;
    List<Object> key = Arrays.asList(type, rule, site.open, site.updating, site.groups, site.scope);
    BeanInput bean = known.get(key);
    if (bean == null) {
      bean = begin(type, site, new Members());
      bean.index = table.size();
      known.put(key, bean);
      Class<?> erased = type.raw;
      String description = type.is(Map.class) ? null : types.bean(erased).description();
      Map<String, Object> entry =
          Json.object(
              "name",
              erased.getSimpleName(),
              "description",
              description,
              "properties",
              bean.members.models);
      table.add(entry);
      try {
        fill(bean, type, site);
      } catch (TaggedBean.Disagreement disagreement) {
        known.remove(key);
        throw disagreement;
      }
      List<String> ignored = type.is(Map.class) ? null : ignored(type, site, bean.members);
      if (ignored != null && !ignored.isEmpty()) {
        entry.put("ignored", ignored);
      }
    }
    Input input = new Input(Json.object("kind", "bean", "bean", bean.index), bean.reader);
    input.bean = bean;
    return input;
  }

  /** What a result shows and the mapper passes over, so that a result can be sent back. */
  private List<String> ignored(JavaType type, Site site, Members members) {
    List<String> names = new ArrayList<>();
    Bean taken = types.beanIn(type.raw, site.scope);
    if (taken.outline == null) {
      return names;
    }
    if (taken.outline.tagName != null) {
      names.add(taken.outline.tagName);
    }
    for (Property shown : types.bean(type.raw, site.scope.base).properties) {
      Property twin = taken.property(shown.javaName);
      if (site.open
          && shown.open
          && !shown.hidden
          && (twin == null || !twin.open)
          && taken.outline.ignores.test(shown.name)) {
        names.add(shown.name);
      }
    }
    names.removeAll(members.names);
    return names;
  }

  /** A bean whose properties become the tool's own arguments. */
  BeanReader flattened(JavaType type, Site site, Members arguments) {
    giveScope(site);
    if (binding.takesKeys(type)) {
      return keys.flattened(type, site, arguments);
    }
    BeanInput bean = begin(type, site, arguments);
    try {
      fill(bean, type, site);
    } catch (TaggedBean.Disagreement disagreement) {
      throw site.misuse(
          "has subtypes that share no one schema. Choose one with type(...), or name the whole parameter in inputs(...).");
    }
    return bean.reader;
  }

  /** The class to make: the declared one, or the one that the mapper makes in its place. */
  private JavaType made(JavaType type, Site site) {
    Outline outline = type.is(Map.class) ? null : site.scope.takes(type);
    return outline == null || outline.implementation == null
        ? type
        : JavaType.of(outline.implementation);
  }

  /** The mapper's answer for a class whose tag chooses among others; else null. */
  private Outline tagged(JavaType type, Site site) {
    Outline outline = type.is(Map.class) || site.updating ? null : site.scope.takes(type);
    boolean chooses =
        outline != null
            && outline.tagPlace != null
            && outline.subtypes.values().stream().anyMatch(other -> other != type.raw);
    return chooses ? outline : null;
  }

  private BeanInput begin(JavaType type, Site site, Members members) {
    return tagged(type, site) != null
        ? new BeanInput(members)
        : untagged(made(type, site), site, members);
  }

  private BeanInput untagged(JavaType type, Site site, Members members) {
    Class<?> erased = type.raw;
    BeanInput bean = new BeanInput(members);
    if (type.is(Map.class)) {
      boolean textKeys = type.argument(Map.class, 0).raw.isAssignableFrom(String.class);
      bean.reader.blank = textKeys ? Containers.factory(erased, String.class) : null;
    } else if (site.rule.children.isEmpty() && types.isForeign(erased)) {
      throw TypeInputs.unreadable(
          type, site, "is a library's class, whose setters may do anything");
    } else {
      Creator creator = types.beanIn(erased, site.scope).creator;
      bean.reader.maker = creator;
      if (creator != null && creator.arity == 0) {
        Object[] nothing = {};
        bean.reader.blank = () -> creator.make(nothing, null);
      }
    }
    if (bean.reader.blank == null && bean.reader.maker == null) {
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
    Outline tagged = tagged(type, site);
    if (tagged != null) {
      fillTagged(input, tagged, site);
    } else if (type.is(Map.class)) {
      input.parts = keys.parts(input.members, type, site);
    } else {
      JavaType made = made(type, site);
      Bean bean = types.beanIn(made.raw, site.scope);
      checkNames(site, Collections.singletonList(bean));
      input.parts = properties(input.members, made, site);
    }
    input.reader.complete(input.parts, input.members);
    input.complete = true;
  }

  private void fillTagged(BeanInput input, Outline tagged, Site site) {
    Map<String, BeanInput> byTag = new LinkedHashMap<>();
    List<Bean> beans = new ArrayList<>();
    tagged.subtypes.forEach(
        (tag, subtype) -> {
          JavaType type = JavaType.of(subtype);
          if (binding.mapped.ofType(type, site.scope) != null) {
            throw new TaggedBean.Disagreement();
          }
          BeanInput bean = untagged(type, site, new Members());
          bean.parts = properties(bean.members, type, site);
          bean.reader.complete(bean.parts, bean.members);
          byTag.put(tag, bean);
          beans.add(types.beanIn(subtype, site.scope));
        });
    checkNames(site, beans, tagged.tagName);
    TaggedBean.complete(input, tagged.tagName, byTag);
  }

  private List<Part> properties(Members members, JavaType type, Site site) {
    Bean bean = types.beanIn(type.raw, site.scope);
    Map<Property, InputRule> rules = rules(bean, site);
    List<Part> all = new ArrayList<>();
    for (Property property : bean.properties) {
      InputRule rule = rules.get(property);
      Part part = new Part();
      part.position = property.position;
      part.defaulted = property.position >= 0 && bean.creator.hasDefault(property.position);
      part.demanded = property.demanded && !part.defaulted;
      part.setter = property.setter();
      part.getter = property.source() == null ? null : Accessor.reading(property.source());
      boolean added = false;
      if (rule != null || (site.open && property.open && !property.hidden && !property.doubtful)) {
        Site inner =
            new Site(site, property.javaName, property.typeIn(type), property.annotations, rule);
        inner.owner = bean.type;
        inner.mapped = property.mapped;
        inner.scope = property.scope;
        inner.description = Descriptions.of(property.annotations, bean.type, property.javaName);
        added = add(part, inner, property.name, members);
      }
      // An immutable bean is rebuilt by an update, and keeps what is closed to callers.
      boolean carried =
          site.updating && bean.creator.arity > 0 && part.setter != null && part.getter != null;
      if (added || carried || property.position >= 0) {
        all.add(part);
      }
    }
    return all;
  }

  /** Reports each of the team's paths that names a property of none of these beans. */
  private void checkNames(Site site, List<Bean> beans, String... others) {
    for (String name : site.rule.children.keySet()) {
      if (!Arrays.asList(others).contains(name)
          && beans.stream().allMatch(bean -> bean.property(name) == null)) {
        problems.accept(opening(site, name) + beans.get(0).lacks(name));
      }
    }
  }

  private static String opening(Site site, String name) {
    return "the input \"" + site.pathOf(name) + "\" is named, but ";
  }

  private Map<Property, InputRule> rules(Bean bean, Site site) {
    Map<Property, InputRule> rules = new HashMap<>();
    for (Map.Entry<String, InputRule> entry : site.rule.children.entrySet()) {
      Property property = bean.property(entry.getKey());
      String opening = opening(site, entry.getKey());
      String member = bean.type.getSimpleName() + "." + entry.getKey();
      if (property == null) {
        continue;
      }
      if (property.position < 0 && property.sink() == null) {
        problems.accept(
            opening + member + " has no setter, field or constructor parameter. Remove the path.");
      } else if (property.hidden && entry.getValue().reachesCaller()) {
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
  boolean add(Part part, Site site, String jsonName, Members members) {
    try {
      if (site.mapped != null && site.mapped.spread && !site.rule.isSupplied()) {
        part.site = site;
        part.spread = flattened(site.type, site, members);
        // As the mapper does, a new bean gets a new one.
        part.getter = site.updating ? part.getter : null;
        members.anyDeferred = true;
        return true;
      }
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
