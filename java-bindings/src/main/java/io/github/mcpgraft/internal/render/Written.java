package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Scope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * JSON that the host's mapper wrote, beside the object that it wrote it from. The JSON has lost its
 * classes, and the object tells which rules hold for it.
 */
final class Written {
  /** A shorter text is found in too many others by chance. */
  private static final int SHORTEST_TELLING = 4;

  final Object json;

  /** Null if it is not known. */
  final Object source;

  /** The values that the objects around it conceal, which their code may have copied here. */
  private final List<String> concealed;

  /** Where the source stands; null if that makes no difference. */
  Scope scope;

  Written(Object json, Object source) {
    this(json, source, Collections.emptyList());
  }

  private Written(Object json, Object source, List<String> concealed) {
    this.json = json;
    this.source = source;
    this.concealed = concealed;
  }

  Written in(Scope place) {
    scope = place;
    return this;
  }

  /** The same, with the source out of its proxy or holder. */
  Written opened(Plans plans) {
    Object inner = source;
    for (int layer = 0; inner != null && layer < Renderer.MAX_DEPTH; layer++) {
      if (plans.relations.isUnloaded(inner)) {
        return new Written(json, null, concealed);
      }
      Function<Object, Object> open = Lazy.entityBehind(inner.getClass());
      if (open == null && plans.types.kind(inner.getClass()) == Kind.CONVERTED) {
        open = plans.types.conversion(inner.getClass()).out;
      }
      if (open == null) {
        break;
      }
      inner = open.apply(inner);
    }
    return inner == source ? this : new Written(json, inner, concealed).in(scope);
  }

  /** The scalar to show, or null if it gives a concealed value away. */
  Object scalar(Plan origin) {
    String text = json.toString();
    for (String value : concealing(origin)) {
      if (value.length() < SHORTEST_TELLING ? text.equals(value) : text.contains(value)) {
        return null;
      }
    }
    // Only the source knows that a small number is a long, and so may be an identifier.
    return json instanceof Integer && source instanceof Long && text.equals(source.toString())
        ? source
        : json;
  }

  private List<String> concealing(Plan origin) {
    if (origin == null || origin.concealed.isEmpty()) {
      return concealed;
    }
    List<String> all = new ArrayList<>(concealed);
    for (Accessor accessor : origin.concealed) {
      Object value = accessor.get(source);
      if (value != null && !value.toString().isEmpty()) {
        all.add(value.toString());
      }
    }
    return all;
  }

  /** A list's items, each beside its source. The origin is the source's plan, if that is a bean. */
  List<Written> items(Plan origin) {
    List<?> all = (List<?>) json;
    boolean listed = source instanceof Collection || source instanceof Object[];
    Iterator<?> sources = listed ? Page.items(source).iterator() : Collections.emptyIterator();
    List<String> inherited = concealing(origin);
    List<Written> items = new ArrayList<>(all.size());
    Object last = null;
    for (Object item : all) {
      last = sources.hasNext() ? sources.next() : last;
      Object from = origin != null && isComposite(item) ? source : last;
      items.add(item == null ? null : new Written(item, from, inherited).in(scope));
    }
    return items;
  }

  /** An object's members, each beside its source. */
  Map<String, Written> members(Plan origin, Plans plans) {
    Map<String, Written> members = new LinkedHashMap<>();
    List<String> inherited = concealing(origin);
    Map<String, Object> entries = new LinkedHashMap<>();
    if (source instanceof Map) {
      ((Map<?, ?>) source).forEach((key, value) -> entries.put(String.valueOf(key), value));
    }
    for (Map.Entry<String, Object> member : Json.asObject(json).entrySet()) {
      String key = member.getKey();
      Object value = member.getValue();
      Property property = origin == null ? null : origin.bean.writtenAs(key);
      if (value == null) {
        // A bean's null properties are left out, and a map's null entries are not.
        if (origin == null) {
          members.put(key, null);
        }
      } else if (property != null && property.source() != null) {
        members.put(key, new Written(value, read(property), concealed).in(property.scope));
      } else {
        Object from =
            origin == null
                ? entries.get(key)
                : isComposite(value) ? likely(value, origin, plans) : null;
        members.put(key, new Written(value, from, inherited).in(from == source ? scope : null));
      }
    }
    return members;
  }

  private Object read(Property property) {
    return property.peek().get(source);
  }

  /** What an object under a key of the serializer's own choosing was most likely written from. */
  private Object likely(Object value, Plan origin, Plans plans) {
    Object object = first(value);
    for (Property property : origin.bean.properties) {
      Object held = object instanceof Map && property.source() != null ? read(property) : null;
      Object item = held == null || plans.relations.isUnloaded(held) ? null : first(held);
      if (item != null
          && (plans.types.kind(item.getClass()) == Kind.BEAN
              || plans.types.converter(item.getClass()) != null)) {
        Bean bean = plans.types.bean(item.getClass());
        if (Json.asObject(object).keySet().stream().anyMatch(key -> bean.writtenAs(key) != null)) {
          return held;
        }
      }
    }
    return source;
  }

  private static Object first(Object value) {
    return value instanceof Collection && !((Collection<?>) value).isEmpty()
        ? ((Collection<?>) value).iterator().next()
        : value;
  }

  private static boolean isComposite(Object json) {
    return json instanceof Map || json instanceof List;
  }
}
