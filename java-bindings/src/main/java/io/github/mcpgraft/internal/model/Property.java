package io.github.mcpgraft.internal.model;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** One property of a bean. It does not change once its class has been scanned. */
public final class Property {
  /** The name in Java. */
  public final String javaName;

  /** The annotations of its field, accessors and constructor parameter. */
  public final Annotated annotations = new Annotated();

  /** The fields behind its getter. */
  public final List<Field> backing = new ArrayList<>(1);

  /** The name in JSON. */
  public String name;

  /** Whether it is in results without being named. */
  public boolean shown;

  /** Whether callers can set it without its being named. */
  public boolean settable;

  /** Whether the host's annotations keep it out of results. */
  public boolean hiddenOut;

  /** Whether the host's annotations keep it from callers. */
  public boolean hiddenIn;

  /** Its place among the creator's parameters, or -1. */
  public int position = -1;

  Field field;
  Method getter;
  Method setter;

  Property(String javaName) {
    this.javaName = javaName;
  }

  /** The getter or field to read, or null. */
  public Member source() {
    return getter != null ? getter : field;
  }

  /** The setter or field to write, or null. */
  public Member sink() {
    if (setter != null) {
      return setter;
    }
    return field == null || Modifier.isFinal(field.getModifiers()) ? null : field;
  }

  /** The class that its source declares. */
  public Class<?> sourceClass() {
    return getter != null ? getter.getReturnType() : field.getType();
  }

  /** The type that it gives, in a bean of this type. */
  public JavaType typeOut(JavaType owner) {
    return owner.member(TypeModel.genericType(source()));
  }

  /** Whether any JSON library's name for it is among these. */
  public boolean isAmong(Collection<String> names) {
    for (String other : names) {
      if (other.equals(name)
          || other.equalsIgnoreCase(javaName)
          || javaName.equalsIgnoreCase("is" + other)) {
        return true;
      }
    }
    return false;
  }
}
