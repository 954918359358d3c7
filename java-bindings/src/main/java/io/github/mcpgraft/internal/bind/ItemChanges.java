package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.bind.BeanReader.Changes;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The beans that an update sends in a list, an array or an Optional, not yet matched to those
 * stored.
 */
final class ItemChanges {
  final List<Changes> items = new ArrayList<>();
  private final JavaType type;
  private final Site site;

  private ItemChanges(JavaType type, Site site) {
    this.type = type;
    this.site = site;
  }

  /** Reads the items of a holder of this type. */
  static Reader reader(JavaType type, Site site, BeanReader item) {
    return in -> {
      ItemChanges sent = new ItemChanges(type, site);
      for (int count = type.raw == Optional.class ? 1 : in.i32(); count > 0; count--) {
        sent.items.add(item.readChanges(in));
      }
      return sent;
    };
  }

  /** The field that identifies a bean, or null. */
  static Field idOf(Class<?> bean) {
    Field named = null;
    for (Field field : StoredState.fieldsOf(bean)) {
      String name = field.getName();
      if (new Annotated().add(field.getAnnotations()).has("Id", "TableId")) {
        return field;
      } else if (name.equals("id")
          || (named == null
              && name.endsWith("Id")
              && bean.getName()
                  .matches("(?i).*\\Q" + name.substring(0, name.length() - 2) + "\\E"))) {
        named = field;
      }
    }
    return named;
  }

  /** What a collection, map or array holds; nothing for another value. */
  static List<Object> itemsOf(Object holder, String name) {
    try {
      Object items = holder instanceof Map ? ((Map<?, ?>) holder).values() : holder;
      items = items instanceof Object[] ? Arrays.asList((Object[]) items) : items;
      List<Object> all =
          new ArrayList<>(
              items instanceof Collection ? (Collection<?>) items : Collections.emptyList());
      all.removeIf(item -> item == null);
      all.replaceAll(DetachedCopy::behind);
      return all;
    } catch (RuntimeException failure) {
      if (Reflect.is(failure.getClass(), "org.hibernate.LazyInitializationException")) {
        throw refusal(
            "the stored "
                + name
                + " were not loaded, so those sent cannot be matched to them. The server's loadFirst(...) must load them.");
      }
      throw failure;
    }
  }

  static ToolException refusal(String reason) {
    return new ToolException("The call was not made: " + reason);
  }

  /** The new holder: changed copies of the stored items that were named, and the new ones. */
  @SuppressWarnings("unchecked")
  Object apply(Object stored, Object owner, Checked in, DetachedCopy copies) throws Exception {
    if (type.raw == Optional.class) {
      Object old = stored instanceof Optional ? ((Optional<?>) stored).orElse(null) : stored;
      return Optional.of(items.get(0).reader.apply(old, items.get(0).values, in, copies));
    }
    Class<?> itemClass = type.items().raw;
    List<Object> all =
        items.isEmpty() ? new ArrayList<>() : match(itemsOf(stored, site.name), owner, in, copies);
    if (type.raw.isArray()) {
      return all.toArray((Object[]) Array.newInstance(itemClass, 0));
    }
    Collection<Object> holder = (Collection<Object>) Containers.factory(type.raw, itemClass).get();
    Collisions collisions = Collisions.watching(holder instanceof Set, itemClass, all.size());
    for (Object item : all) {
      if (collisions != null) {
        collisions.add(item, in);
      }
      holder.add(item);
    }
    return holder;
  }

  private List<Object> match(List<Object> stored, Object owner, Checked in, DetachedCopy copies)
      throws Exception {
    BeanReader reader = items.get(0).reader;
    Field id = idOf(type.items().raw);
    Part idPart = id == null ? null : reader.part(id.getName());
    boolean takesId = idPart != null && idPart.index >= 0;
    Map<Object, Object> byId = new HashMap<>();
    for (Object item : stored) {
      if (takesId) {
        byId.put(Reflect.read(id, item), item);
      } else {
        checkNothingIsLost(item, reader);
      }
    }
    // Such a list only links to other rows.
    boolean links =
        !site.annotations.has("OneToMany")
            && Arrays.stream(reader.parts()).allMatch(part -> part == idPart || part.index < 0);
    List<Object> all = new ArrayList<>();
    for (Changes item : items) {
      Object key = takesId ? item.values[idPart.index] : null;
      Object old = key == null ? null : byId.remove(key);
      if (old == null && key != null && key != Checked.NULL && !links && copies != null) {
        throw refusal(
            site.name
                + " names the id "
                + key
                + " twice, or has no stored item with it. Leave out the id of a new item.");
      }
      Object made = reader.apply(old, item.values, in, copies);
      if (old == null) {
        adopt(made, owner);
      }
      all.add(made);
    }
    return all;
  }

  private void checkNothingIsLost(Object stored, BeanReader reader) {
    for (Field field : StoredState.fieldsOf(stored.getClass())) {
      Part part = reader.part(field.getName());
      if ((part == null || (part.index < 0 && part.fallback == null && part.spread == null))
          && !field.isSynthetic()
          && !StoredState.isBlank(field, stored)) {
        throw refusal(
            "replacing the stored "
                + site.name
                + " would lose their "
                + field.getName()
                + ". The tool's inputs(...) must name their id, or all that they hold.");
      }
    }
  }

  /** JPA stores the parent's key from the child's side. */
  private void adopt(Object child, Object owner) throws IllegalAccessException {
    String side = site.annotations.text("OneToMany.mappedBy");
    for (Field field : StoredState.fieldsOf(child.getClass())) {
      if (field.getName().equals(side)
          && field.getType().isInstance(owner)
          && field.get(child) == null) {
        field.set(child, owner);
      }
    }
  }
}
