package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.Input.BeanInput;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Creator;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A class whose type tag chooses among its subtypes. Clients refuse unions, so callers see one
 * object with the tag and the properties of all the subtypes.
 */
final class TaggedBean {
  private final String tagName;
  private final List<String> tags;
  private final List<BeanInput> subtypes;
  private final Members union;

  /** Where each of the union's members first stood. */
  private final List<Site> sites = new ArrayList<>();

  private TaggedBean(String tagName, Map<String, BeanInput> byTag, Members union) {
    this.tagName = tagName;
    this.union = union;
    tags = new ArrayList<>(byTag.keySet());
    subtypes = new ArrayList<>(byTag.values());
  }

  /** The subtypes cannot be described as one object. */
  static final class Disagreement extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Completes a bean from its subtypes. */
  static void complete(BeanInput bean, String tagName, Map<String, BeanInput> byTag) {
    TaggedBean tagged = new TaggedBean(tagName, byTag, bean.members);
    int first = bean.members.names.size();
    tagged.addTag();
    for (BeanInput subtype : byTag.values()) {
      for (Part part : subtype.parts) {
        if (part.index >= 0) {
          tagged.add(subtype.members, part, first);
        }
      }
      bean.members.anySupplied |= subtype.members.anySupplied;
    }
    int count = bean.members.names.size() - first;
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i <= count; i++) {
      Part part = new Part();
      part.position = i;
      // The last gives the subtype's reader the call, for the values that come from it.
      part.index = i < count ? first + i : -1;
      part.fallback = i < count ? null : in -> in;
      part.site = i > 0 && i < count ? tagged.sites.get(i) : null;
      parts.add(part);
    }
    bean.reader.maker =
        new Creator(
            count + 1, position -> true, (values, given) -> tagged.make(values, given, first));
    bean.parts = parts;
  }

  private void addTag() {
    Object[] pairs = tags.stream().flatMap(tag -> Arrays.asList(tag, tag).stream()).toArray();
    union.add(
        Json.object("name", tagName, "type", new Choices(pairs).model(), "required", true),
        Checked::i32);
    sites.add(null);
  }

  private void add(Members own, Part part, int first) {
    String name = own.names.get(part.index);
    int known = union.names.indexOf(name);
    if (known > first && !readsAlike(sites.get(known - first), part.site)) {
      throw new Disagreement();
    }
    if (known >= 0) {
      return;
    }
    Map<String, Object> model = new LinkedHashMap<>(own.models.get(part.index));
    List<String> having = new ArrayList<>();
    boolean required = true;
    for (int i = 0; i < tags.size(); i++) {
      Members members = subtypes.get(i).members;
      int index = members.names.indexOf(name);
      required &= index >= 0 && members.models.get(index).containsKey("required");
      if (index >= 0) {
        having.add(tags.get(i));
      }
    }
    if (!required) {
      model.remove("required");
    }
    if (having.size() < tags.size()) {
      String note = "Only where " + tagName + " is " + String.join(" or ", having) + ".";
      model.merge("description", note, (words, added) -> added + " " + words);
    }
    union.add(model, own.readers()[part.index], own.rules.get(part.index));
    union.anyDeferred |= own.anyDeferred;
    sites.add(part.site);
  }

  private static boolean readsAlike(Site one, Site other) {
    return one.type.equals(other.type)
        && ((one.mapped.reader == null && other.mapped.reader == null)
            || Arrays.equals(one.annotations.toArray(), other.annotations.toArray()));
  }

  private Object make(Object[] values, boolean[] given, int first) {
    String tag = tags.get((Integer) values[0]);
    BeanInput subtype = subtypes.get((Integer) values[0]);
    Object[] own = new Object[subtype.members.names.size()];
    for (int i = 1; i < values.length - 1; i++) {
      String name = union.names.get(first + i);
      int index = subtype.members.names.indexOf(name);
      if (index >= 0 && given[i]) {
        own[index] = values[i] == null ? Checked.NULL : values[i];
      } else if (index >= 0 && subtype.members.models.get(index).containsKey("required")) {
        throw refusal(name + " is required", tag);
      } else if (given[i] && !union.models.get(first + i).containsKey("default")) {
        throw refusal(name + " has no place", tag);
      }
    }
    for (Part part : subtype.parts) {
      if (part.index >= 0 && subtype.members.names.get(part.index).equals(tagName)) {
        // The class has the tag as a property of its own too.
        own[part.index] = Literals.fit(constant(part.site.type.raw, tag), part.site.type.raw);
      }
    }
    try {
      return subtype.reader.apply(null, own, (Checked) values[values.length - 1]);
    } catch (Exception failure) {
      throw Reflect.rethrow(failure);
    }
  }

  private static Object constant(Class<?> type, String tag) {
    for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
      if (((Enum<?>) constant).name().equalsIgnoreCase(tag)) {
        return constant;
      }
    }
    return tag;
  }

  private IllegalArgumentException refusal(String fault, String tag) {
    return new IllegalArgumentException(fault + " where " + tagName + " is \"" + tag + "\".");
  }
}
