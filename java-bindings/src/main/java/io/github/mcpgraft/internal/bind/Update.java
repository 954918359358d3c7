package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.bind.BeanReader.Changes;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Proxies;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.spec.InputRules;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What {@code loadFirst} does: loads the stored entity, and applies a call's changes to a copy. */
final class Update {
  /** The index of the entity's id among the arguments, or else among the bean's own values. */
  int idIndex;

  boolean idIsArgument;

  private final TypeModel types;
  private final InputRules rules;
  private final Class<?> type;

  Update(TypeModel types, InputRules rules, Class<?> type) {
    this.types = types;
    this.rules = rules;
    this.type = type;
    rules.mayBeEmpty.forEach(this::checkPath);
  }

  private void checkPath(String path) {
    Class<?> owner = type;
    for (String step : path.split("\\.", -1)) {
      Bean bean = types.bean(owner);
      Property property = bean.property(step);
      if (property == null || property.source() == null) {
        throw new Misuse("mayBeEmpty names \"" + path + "\", but " + bean.lacks(step));
      }
      owner = property.sourceClass();
    }
  }

  /** The entity as it is stored. */
  Object load(Object[] arguments, Changes changes) throws Exception {
    Object id = (idIsArgument ? arguments : changes.values)[idIndex];
    Object entity = TypeInputs.present(rules.stored.find(id), type.getSimpleName(), id);
    return type.cast(DetachedCopy.behind(entity));
  }

  /** A copy of the stored entity with the changes made, as a request's body would have given it. */
  Object apply(Object stored, Changes changes, Checked in) throws Exception {
    DetachedCopy copies = new DetachedCopy();
    Object copy = copies.own(stored);
    List<String> empty = new ArrayList<>();
    findEmpty(copy, changes, "", copies, empty);
    if (!empty.isEmpty()) {
      throw new ToolException(
          String.format(
              "The call was not made: the stored %s was loaded without %s, and saving it so could"
                  + " erase what is stored there. Send the whole of it, if it is an input."
                  + " Otherwise the server's loadFirst(...) must load it, or the tool must say"
                  + " mayBeEmpty(\"%s\").",
              type.getSimpleName(), String.join(", ", empty), String.join("\", \"", empty)));
    }
    keepMasked(stored, changes);
    Object changed =
        changes == null ? copy : changes.reader.apply(copy, changes.values, in, copies);
    Supplier<Object> current =
        HibernateSessions.release(stored, copies.originals(), copies.unloaded());
    copies.restoreSnapshots();
    if (current != null) {
      in.isUnsaved =
          () -> !StoredState.same(stored, changed) && StoredState.same(stored, current.get());
    }
    return changed;
  }

  /** A value that is sent back as the host's serializer showed it, perhaps masked, is no change. */
  private void keepMasked(Object stored, Changes changes) {
    if (stored == null || changes == null || types.kind(stored.getClass()) != Kind.BEAN) {
      return;
    }
    for (Property property : types.bean(stored.getClass()).properties) {
      Part part = changes.reader.part(property.javaName);
      Object sent = part == null || part.index < 0 ? null : changes.values[part.index];
      if (sent instanceof Changes) {
        keepMasked(part.get(stored), (Changes) sent);
      } else if (sent instanceof String
          && property.mapped.writer != null
          && sent.equals(property.mapped.writer.apply(stored).get(property.mapped.name))) {
        changes.values[part.index] = part.get(stored);
      }
    }
  }

  /** Looks through a bean, and through those inside it that the call changes. */
  private void findEmpty(
      Object bean, Changes changes, String prefix, DetachedCopy copies, List<String> empty) {
    if (bean == null || types.kind(Proxies.userClass(bean.getClass())) != Kind.BEAN) {
      return;
    }
    for (Property property : types.bean(Proxies.userClass(bean.getClass())).properties) {
      String path = prefix + property.javaName;
      Part part = changes == null ? null : changes.reader.part(property.javaName);
      Object sent = part == null || part.index < 0 ? null : changes.values[part.index];
      if (part != null && part.spread != null) {
        sent = new Changes(part.spread, changes.values);
      }
      boolean isSet = part != null && BeanReader.isSet(part, changes.values);
      if (sent instanceof Changes) {
        findEmpty(copies.own(part.get(bean)), (Changes) sent, path + ".", copies, empty);
      } else if (sent != null
          && part.site.rule.lookup == null
          && (sent instanceof Collection || sent instanceof Map || sent instanceof Object[])) {
        checkReplaceable(sent, part, bean, path);
      } else if (!isSet
          && !rules.mayBeEmpty.contains(path)
          && mayBeUnloaded(bean, property, copies)) {
        empty.add(path);
      }
    }
  }

  /** Items that only the mapper can make, and a map's, cannot be applied to stored ones. */
  private void checkReplaceable(Object sent, Part part, Object bean, String path) {
    for (Object item : ItemChanges.itemsOf(sent, path)) {
      if (types.kind(item.getClass()) == Kind.BEAN
          && (ItemChanges.idOf(item.getClass()) != null || !part.site.rule.children.isEmpty())
          && !ItemChanges.itemsOf(part.get(bean), path).isEmpty()) {
        throw ItemChanges.refusal(
            "the "
                + path
                + " that were sent cannot be matched to the stored ones, whose other values would be lost. The server needs a tool that changes one of them.");
      }
    }
  }

  /**
   * Only an ORM's own collection tells a relation with no rows from one that was not read. Lists of
   * ids, in a text too, are there for forms, and loaders seldom fill them.
   */
  private static boolean mayBeUnloaded(Object bean, Property property, DetachedCopy copies) {
    if (property.source() == null || (property.sink() == null && property.position < 0)) {
      return false;
    }
    Class<?> type = property.sourceClass();
    boolean holdsMany =
        Collection.class.isAssignableFrom(type)
            || (Map.class.isAssignableFrom(type) && !isFreeForm(bean, property))
            || (type.isArray() && type != byte[].class && type != char[].class)
            || property.javaName.matches(".*(Ids|IDs|_ids)");
    if (!holdsMany) {
      return false;
    }
    // The field, since a getter may wrap or copy a lazy collection.
    Field field = fieldOf(bean, property);
    Object held;
    try {
      held = Accessor.reading(field != null ? field : property.source()).get(bean);
    } catch (RuntimeException cannotBeRead) {
      // Then the method cannot read it either, and nothing is lost in silence.
      return false;
    }
    return held == null || (!copies.isOrms(held) && isEmpty(held));
  }

  /** Such a map carries a request's extras, and no relation. */
  private static boolean isFreeForm(Object bean, Property map) {
    return map.typeOut(JavaType.of(bean.getClass())).items().raw == Object.class;
  }

  private static boolean isEmpty(Object value) {
    if (value instanceof Map) {
      return ((Map<?, ?>) value).isEmpty();
    }
    return value instanceof Collection
        ? ((Collection<?>) value).isEmpty()
        : value.getClass().isArray() && Array.getLength(value) == 0;
  }

  private static Field fieldOf(Object bean, Property property) {
    for (Class<?> type : Reflect.supertypes(bean.getClass())) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(property.javaName)
            && !Modifier.isStatic(field.getModifiers())
            && !Reflect.isPlatform(type)) {
          return field;
        }
      }
    }
    return null;
  }
}
