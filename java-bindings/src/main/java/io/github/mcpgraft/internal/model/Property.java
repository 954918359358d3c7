package io.github.mcpgraft.internal.model;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** One property of a bean, in one direction. It does not change once its class is described. */
public final class Property {
  /** The name in Java. */
  public final String javaName;

  /** The annotations of its field, accessors and constructor parameter. */
  public final Annotated annotations = new Annotated();

  /** The fields behind its getter. */
  public final List<Field> backing = new ArrayList<>(1);

  /** The name in JSON. */
  public String name;

  /** What the mapper says of it; for one that it does not list, nothing but the name. */
  public MappedProperty mapped;

  /** The scope of its value. */
  public Scope scope;

  /** Whether it is in results, or open to callers, without being named. */
  public boolean open;

  /** Whether the host keeps it out, so that naming it is no use. */
  public boolean hidden;

  /**
   * The mapper shows it, but there is a sign that the application does not. Naming it settles that.
   */
  public boolean doubtful;

  /** The annotations that the mapper did not weigh, which hold all the same if they hide. */
  public Annotated marks;

  /** The annotations that decide how its value is spelt. */
  public Annotated formats;

  /** Its creator refuses null for it. */
  public boolean demanded;

  /** Its place among the creator's values, or -1. */
  public int position = -1;

  Field field;
  Method getter;
  Method setter;

  /** The annotations of a field that has another name, which no mapper connects with it. */
  final Annotated ofRenamedField = new Annotated();

  /** The getter or field that the mapper reads, or null. */
  Member mappedSource;

  /** The setter, field or collection's getter that the mapper fills, or null. */
  Member mappedSink;

  /** The type that a creator takes for it, or null. */
  Type created;

  private Accessor peek;

  Property(String javaName) {
    this.javaName = javaName;
    name = javaName;
    mapped = new MappedProperty(javaName, null);
  }

  /** This property as a mapper lists it. A mapper may list one twice. */
  Property as(MappedProperty listed) {
    Property copy = new Property(javaName);
    copy.mapped = listed;
    copy.name = listed.name;
    copy.position = listed.position;
    copy.created = listed.type;
    copy.annotations.add(listed.annotations.toArray()).add(annotations.toArray());
    copy.ofRenamedField.add(ofRenamedField.toArray());
    copy.backing.addAll(backing);
    copy.field = field;
    copy.getter = getter;
    copy.setter = setter;
    return copy;
  }

  /** The getter or field to read, or null. */
  public Member source() {
    return mappedSource != null ? mappedSource : getter != null ? getter : field;
  }

  /** The setter or field to write, or the getter of a collection to fill; else null. */
  public Member sink() {
    if (mappedSink != null || setter != null) {
      return mappedSink != null ? mappedSink : setter;
    }
    return field == null || Modifier.isFinal(field.getModifiers()) ? null : field;
  }

  /** What sets it, or null. */
  public Accessor setter() {
    if (mapped.setter != null) {
      return Accessor.writing(mapped.setter);
    }
    return sink() == null ? null : Accessor.writing(sink());
  }

  /** Reads its field if it has one, since a getter may load or compute something. */
  public Accessor peek() {
    if (peek == null) {
      peek = Accessor.reading(field != null ? field : source());
    }
    return peek;
  }

  /** The class that its source declares. */
  public Class<?> sourceClass() {
    Member source = source();
    if (source == null) {
      return Object.class;
    }
    return source instanceof Method
        ? ((Method) source).getReturnType()
        : ((Field) source).getType();
  }

  /** The type that it gives, in a bean of this type. */
  public JavaType typeOut(JavaType owner) {
    return owner.member(source() == null ? Object.class : Reflect.valueType(source()));
  }

  /** The type that it takes, in a bean of this type. */
  public JavaType typeIn(JavaType owner) {
    return owner.member(created != null ? created : Reflect.valueType(sink()));
  }

  /** Whether some JSON library would call it this. */
  public boolean isNamed(String key) {
    return isAmong(Collections.singleton(key));
  }

  /** Whether any JSON library's name for it is among these. */
  boolean isAmong(Collection<String> names) {
    for (String other : names) {
      String folded = Names.fold(other);
      if (other.equals(name)
          || folded.equals(Names.fold(javaName))
          || Names.fold(javaName).equals("is" + folded)
          || other.equals(HidingMarks.nameInMarks(annotations))) {
        return true;
      }
    }
    return false;
  }
}
