package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.model.Outline.Form;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Decides which of a class's properties are open in one direction: those that the mapper lists, or
 * with no answer from it a JavaBean's, less those that a mark hides.
 */
final class BeanDescriber {
  private final TypeModel types;
  private final Scope scope;
  private final boolean out;
  private final Bean bean;
  private final Outline outline;

  /** The mapper has named the properties, so that any other is closed. */
  private final boolean listed;

  private final Predicate<Annotation> weighed;

  BeanDescriber(TypeModel types, Class<?> type, Scope scope, boolean out) {
    this.types = types;
    this.scope = scope;
    this.out = out;
    bean = new BeanScanner(types, type).scan();
    outline = out ? scope.shows(type) : scope.takes(JavaType.of(type));
    bean.outline = outline;
    listed = outline != null && (outline.form == Form.PROPERTIES || !outline.properties.isEmpty());
    weighed =
        annotation ->
            outline != null
                && (listed || outline.form != Form.USUAL)
                && outline.mapper.understands(annotation);
  }

  Bean describe() {
    bean.marks = bean.annotations.only(weighed.negate());
    if (listed) {
      takeListed();
    }
    if (!out) {
      Creators creators = new Creators(types, bean);
      bean.creator = listed ? creators.of(outline) : creators.choose();
    }
    boolean known = outline != null && outline.weighsExpose && !outline.assumed;
    boolean exposesSome = false;
    for (Property property : bean.properties) {
      exposesSome |= !known && property.annotations.has("Expose");
    }
    for (Property property : bean.properties) {
      if (!listed) {
        openAsJavaBean(property);
      }
      // Gson hides what lacks @Expose, beside fields that have it.
      applyMarks(property, exposesSome && !property.annotations.has("Expose"));
    }
    return bean;
  }

  private void takeListed() {
    // Where the mapper gives the Java names too, the class's other members are only its workings.
    boolean generated = outline.properties.stream().anyMatch(mapped -> mapped.javaName != null);
    List<Property> scanned = generated ? new ArrayList<>() : new ArrayList<>(bean.properties);
    List<Property> matches = new ArrayList<>();
    for (MappedProperty mapped : outline.properties) {
      Property match = match(scanned, mapped);
      matches.add(match);
      if (!scanned.contains(match)) {
        scanned.add(match);
      }
    }
    bean.properties.clear();
    for (Property property : scanned) {
      for (int i = 0; i < matches.size(); i++) {
        if (matches.get(i) == property) {
          bean.properties.add(opened(property.as(outline.properties.get(i))));
        }
      }
      if (!matches.contains(property)) {
        // A team may name a field that is merely out of the mapper's sight, not one that it hides.
        property.hidden = scope.viewed || !isOutOfSight(property);
        bean.properties.add(property);
      }
    }
  }

  private boolean isOutOfSight(Property property) {
    return (out ? property.getter : property.setter) == null
        && (property.field == null || !Modifier.isPublic(property.field.getModifiers()))
        && !isMarked(property, property.annotations, bean.annotations, scope.marks);
  }

  private Property match(List<Property> scanned, MappedProperty mapped) {
    Member member = mapped.member;
    if (mapped.javaName != null) {
      return new Property(mapped.javaName);
    }
    for (Property property : scanned) {
      Member accessor = out ? property.getter : property.setter;
      boolean same =
          member instanceof Field
              ? member.equals(property.field)
              : member != null && accessor != null && accessor.getName().equals(member.getName());
      if (same) {
        return property;
      }
    }
    String javaName = member == null ? parameterName(mapped) : member.getName();
    String bare = javaName.replaceFirst("^(get|set|is|with)(?=\\p{Lu})", "");
    for (String name : Arrays.asList(javaName, bare)) {
      for (Property property : scanned) {
        if (Names.fold(property.javaName).equals(Names.fold(name))) {
          return property;
        }
      }
    }
    return new Property(Character.toLowerCase(bare.charAt(0)) + bare.substring(1));
  }

  private String parameterName(MappedProperty mapped) {
    Property shown = out ? null : types.bean(bean.type, scope).writtenAs(mapped.name);
    if (shown != null || mapped.position < 0 || outline.constructor == null) {
      return shown != null ? shown.javaName : mapped.name;
    }
    String compiled =
        types.classFiles.parameterName(
            Collections.singletonList(outline.constructor), mapped.position);
    return compiled != null ? compiled : mapped.name;
  }

  private Property opened(Property property) {
    Member member = property.mapped.member;
    property.open = true;
    boolean byField = member instanceof Field && !Modifier.isPublic(member.getModifiers());
    if (byField && outline.assumed && !isAnnotatedForMapper(property)) {
      // Nothing shows that the application lets its mapper past the accessors.
      Member accessor = out ? property.getter : property.setter;
      if (accessor != null) {
        member = accessor;
      } else if (out ? bean.hasGetters : bean.hasSetters && !isContainer((Field) member)) {
        property.doubtful = true;
      }
    }
    if (out) {
      property.mappedSource = member;
    } else if (property.position < 0) {
      property.mappedSink = member;
    }
    return property;
  }

  private boolean isAnnotatedForMapper(Property property) {
    return property.annotations.has("Expose")
        || !property.annotations.only(weighed).isEmpty()
        || bean.annotations.has("JsonAutoDetect");
  }

  /** Classes that xjc generates have no setter for a list. */
  private static boolean isContainer(Field field) {
    return Collection.class.isAssignableFrom(field.getType())
        || Map.class.isAssignableFrom(field.getType());
  }

  private void openAsJavaBean(Property property) {
    int modifiers = property.field == null ? Modifier.PRIVATE : property.field.getModifiers();
    boolean openField =
        Modifier.isPublic(modifiers) || (!bean.hasGetters && !Modifier.isPrivate(modifiers));
    boolean readable = property.getter != null || openField;
    if (out) {
      property.open = readable || Outline.is(outline, Form.OWN_CODE);
      // Only the mapper can tell what a view lets through.
      property.hidden = scope.viewed && outline == null;
      return;
    }
    property.open =
        property.position >= 0
            || property.setter != null
            || (property.sink() != null
                && (openField || (readable && (!bean.hasSetters || isContainer(property.field)))));
    // The mapper cannot make the class, but callers know it by what the mapper shows.
    Property shown = types.bean(bean.type, scope).property(property.javaName);
    if (shown != null) {
      property.name = shown.name;
    }
    property.hidden = scope.viewed && (shown == null || !shown.open);
  }

  private void applyMarks(Property property, boolean unexposed) {
    property.marks =
        property.annotations.only(weighed.negate()).add(property.ofRenamedField.toArray());
    property.formats =
        listed && out ? property.mapped.annotations.only(weighed) : property.annotations;
    Annotated holder = scope.marks.only(weighed.negate());
    property.hidden |= unexposed || isMarked(property, property.marks, bean.marks, holder);
    boolean declared = property.annotations.has("JsonProperty", "JSONField", "ToolParam");
    property.doubtful |=
        property.field != null && Modifier.isTransient(property.field.getModifiers()) && !declared;
    if (property.annotations.has("ToolParam")) {
      String name = property.annotations.text("ToolParam.name");
      property.name = name == null ? property.name : name;
      property.doubtful = false;
      property.open |= !property.hidden && (out ? property.source() : property.sink()) != null;
    }
    property.scope = scope.base;
    if (property.mapped.inner != null || HidingMarks.reachInside(property.annotations)) {
      // One scope for each property, or a recursive class would have no end of them.
      property.scope =
          scope.base.kept(
              Arrays.asList(bean.type, property.javaName, property.name, out),
              () -> new Scope(scope.base, property.mapped.inner, property.annotations));
    }
  }

  private boolean isMarked(Property property, Annotated own, Annotated owner, Annotated holder) {
    return (out ? HidingMarks.hideOut(own) : HidingMarks.hideIn(own, property))
        || HidingMarks.list(owner, property, out)
        || HidingMarks.list(holder, property, out);
  }
}
